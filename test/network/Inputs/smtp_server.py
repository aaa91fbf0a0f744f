"""SMTP: plain on PORT, with STARTTLS on TLS_PORT, and within TLS on SSL_PORT.

It refuses mail for unknown@, and hangs up on mail for dies@ instead of confirming it.
"""

import asyncio
import contextlib
import email
import email.policy
import io
import logging
import ssl
import threading
import zipfile
from collections.abc import Iterator

import loopback
from aiosmtpd.smtp import SMTP, AuthResult, Envelope, LoginPassword, Session


class Handler:
    async def handle_RCPT(self, _server: SMTP, _session: Session, envelope: Envelope, to: str, _: object) -> str:
        if to.startswith("unknown@"):
            return "550 No such user"
        envelope.rcpt_tos.append(to)
        return "250 OK"

    async def handle_DATA(self, server: SMTP, session: Session, envelope: Envelope) -> str:
        if envelope.rcpt_tos[0].startswith("dies@"):
            server.transport.abort()
            return "250 Never sent"
        loopback.record(f"mail for {envelope.rcpt_tos}, logged in: {bool(session.authenticated)}")
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        for name, value in message.items():
            loopback.record(f"{name}: {value}")
        for part in message.iter_parts():
            content = part.get_content()
            if isinstance(content, bytes) and content.startswith(b"PK"):
                archive = zipfile.ZipFile(io.BytesIO(content))
                content = {name: archive.read(name) for name in archive.namelist()}
            loopback.record(f"part {part.get_content_type()} {part.get_filename()}: {content!r}")
        return "250 OK"


def authenticate(_server: SMTP, _session: Session, _envelope: Envelope, _: str, login: LoginPassword) -> AuthResult:
    return AuthResult(success=tuple(login) == (b"ann", b"sesame"), handled=False)


@contextlib.contextmanager
def serve() -> Iterator[loopback.Variables]:
    logging.disable()
    loop = asyncio.new_event_loop()
    context = loopback.tls_context()

    def listen(starttls: ssl.SSLContext | None = None, tls: ssl.SSLContext | None = None) -> int:
        def accept() -> SMTP:
            return SMTP(Handler(), hostname="test", tls_context=starttls, authenticator=authenticate,
                        auth_require_tls=tls is None, loop=loop)

        server = loop.run_until_complete(loop.create_server(accept, loopback.HOST, 0, ssl=tls))
        return server.sockets[0].getsockname()[1]

    ports = {"PORT": listen(), "TLS_PORT": listen(starttls=context), "SSL_PORT": listen(tls=context)}
    threading.Thread(target=loop.run_forever, daemon=True).start()
    yield {**ports, "KTRC_CA_FILE": "server.pem"}
