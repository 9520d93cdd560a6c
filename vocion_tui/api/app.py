"""The ASGI application: the bearer token, the size limit, and errors in one shape."""

import secrets
from collections.abc import AsyncIterator
from importlib.metadata import version
from typing import Annotated

from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from starlette.exceptions import HTTPException

from engine import log
from engine.errors import BadInput, Conflict, NotFound, Stale, Unavailable, VocionError
from engine.runs.plans import NotActive
from engine.service.engine import Engine
from engine.text import visible
from vocion_tui.api.models import ErrorDetail, ErrorResponse, InvalidField
from vocion_tui.api.routes import router

MAX_BODY_BYTES = 4 * 2**20
ERRORS: dict[type[VocionError], tuple[int, str]] = {
    NotFound: (404, "NOT_FOUND"),
    BadInput: (400, "VALIDATION_FAILED"),
    Stale: (409, "STALE"),
    NotActive: (409, "WORKFLOW_NOT_ACTIVE"),
    Conflict: (409, "INVALID_STATE"),
    Unavailable: (503, "UNAVAILABLE"),
    VocionError: (502, "FAILED"),
}
CODES = {
    401: "UNAUTHORIZED",
    404: "NOT_FOUND",
    405: "METHOD_NOT_ALLOWED",
    413: "TOO_LARGE",
    500: "INTERNAL",
}
Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


def make_app(engine: Engine, token: str) -> FastAPI:
    async def authorize(given: Bearer) -> None:
        if not given or not secrets.compare_digest(given.credentials.encode(), token.encode()):
            cure = "Send the token as `Authorization: Bearer TOKEN`."
            raise HTTPException(401, cure, {"WWW-Authenticate": "Bearer"})

    app = FastAPI(
        title="Vocion review API",
        version=version("vocion-tui"),
        docs_url=None,  # Both pages would load their scripts from a CDN.
        redoc_url=None,
        strict_content_type=False,  # The bearer token already stops a cross-site request.
        max_body_size=MAX_BODY_BYTES,
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
        exception_handlers={
            VocionError: _refused,
            RequestValidationError: _invalid,
            HTTPException: _http_error,
        },
    )
    app.state.engine = engine
    app.include_router(
        router,
        prefix="/api/v1",
        dependencies=[Depends(authorize), Depends(_log_crashes)],
        responses={"4XX": {"model": ErrorResponse}},
    )
    return app


async def _log_crashes(request: Request) -> AsyncIterator[None]:
    """An unexpected error goes to the log, and not to the server's output as a traceback."""
    try:
        yield
    except (VocionError, RequestValidationError, HTTPException):
        raise
    except Exception as error:
        log.failed("api", error)
        file = log.path(request.app.state.engine.root)
        raise HTTPException(500, f"An unexpected error. The details are in {file}.") from error


def _failure(
    request: Request,
    status: int,
    code: str,
    message: str,
    details: list[InvalidField] | None = None,
) -> JSONResponse:
    if status == 400 and request.url.path.startswith("/api/v1/workflows/"):
        code = "INVALID_BODY"
    error = ErrorDetail(code=code, message=visible(message), details=details)
    return JSONResponse(ErrorResponse(error=error).model_dump(), status)


async def _refused(request: Request, error: VocionError) -> JSONResponse:
    status, code = next(found for kind, found in ERRORS.items() if isinstance(error, kind))
    return _failure(request, status, code, str(error))


async def _invalid(request: Request, error: RequestValidationError) -> JSONResponse:
    details = []
    for each in error.errors():
        path = [] if each["type"] == "json_invalid" else each["loc"][1:]
        field = visible(".".join(map(str, path))) or "body"
        details.append(InvalidField(field=field, message=each["msg"]))
    message = "; ".join(f"{each.field}: {each.message}" for each in details)
    return _failure(request, 400, "VALIDATION_FAILED", message, details)


async def _http_error(request: Request, error: HTTPException) -> JSONResponse:
    status = error.status_code
    message = f"body: larger than {MAX_BODY_BYTES:,} bytes." if status == 413 else error.detail
    response = _failure(request, status, CODES.get(status, "VALIDATION_FAILED"), message)
    response.headers.update(error.headers or {})
    return response
