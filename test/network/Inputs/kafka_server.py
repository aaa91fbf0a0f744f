"""librdkafka's mock cluster at BROKERS. Afterwards, the messages of the topic `orders` are recorded.

REFUSING_BROKERS refuses the first batch. DYING_BROKERS takes it, and then hangs up on every other.
"""

import contextlib
import ctypes
from collections.abc import Iterator
from ctypes import c_int, c_int64, c_size_t, c_void_p
from typing import Any

import loopback

PRODUCER, CONSUMER = 0, 1
PRODUCE_REQUEST = 0
FROM_BEGINNING = -2
TRANSPORT_ERROR, NOT_AUTHORIZED = -195, 29

library = ctypes.CDLL("librdkafka.so.1")


class Message(ctypes.Structure):
    _fields_ = [("error", c_int), ("topic", c_void_p), ("partition", c_int), ("value", c_void_p),
                ("value_size", c_size_t), ("key", c_void_p), ("key_size", c_size_t)]


def call(name: str, *arguments: object) -> Any:
    function = getattr(library, f"rd_kafka_{name}")
    function.restype = c_void_p
    return c_void_p(function(*arguments))


def client(kind: int, options: dict[bytes, bytes]) -> Any:
    configuration = call("conf_new")
    for name, value in {b"log_level": b"0", **options}.items():
        call("conf_set", configuration, name, value, None, c_size_t(0))
    return call("new", kind, configuration, None, c_size_t(0))


def start_cluster(errors: list[int]) -> str:
    cluster = call("mock_cluster_new", client(PRODUCER, {}), 1)
    call("mock_topic_create", cluster, b"orders", 1, 1)
    array = (c_int * len(errors))(*errors)
    call("mock_push_request_errors_array", cluster, PRODUCE_REQUEST, c_size_t(len(errors)), array)
    return ctypes.string_at(call("mock_cluster_bootstraps", cluster)).decode()


def record_orders(brokers: bytes) -> None:
    options = {b"bootstrap.servers": brokers, b"enable.partition.eof": b"true", b"fetch.wait.max.ms": b"10"}
    topic = call("topic_new", client(CONSUMER, options), b"orders", None)
    call("consume_start", topic, 0, c_int64(FROM_BEGINNING))
    while not (message := Message.from_address(call("consume", topic, 0, 60_000).value)).error:
        parts = ((message.key, message.key_size), (message.value, message.value_size))
        loopback.record(" ".join(ctypes.string_at(at, size).decode() if at else "null" for at, size in parts))
    call("consume_stop", topic, 0)


@contextlib.contextmanager
def serve() -> Iterator[loopback.Variables]:
    brokers = start_cluster([])
    yield {
        "BROKERS": brokers,
        "REFUSING_BROKERS": start_cluster([NOT_AUTHORIZED]),
        "DYING_BROKERS": start_cluster([0] + [TRANSPORT_ERROR] * 1000),
    }
    record_orders(brokers.encode())
