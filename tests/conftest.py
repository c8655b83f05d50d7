"""Real servers for every test. Nothing is rolled back: each test has workspaces of its own."""

import contextlib
import gc
import logging
import os
import threading

import pytest
from celery.contrib.testing.worker import start_worker
from django.conf import settings
from django.db import connection
from hypothesis import settings as hypothesis_settings

from config import prepare, supervisor
from config.celery import TASK_MODULES
from config.celery import app as celery
from config.embedded import servers
from tests.support.backend import Backend
from tests.support.desk import Desk
from tests.support.model import ModelServer
from tests.support.waiting import until

pytest_plugins = ["tests.support.browser"]

hypothesis_settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
hypothesis_settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--real-model", help="Run the tests marked `scenario` against this model.")
    parser.addoption("--real-model-url", default="https://api.openai.com/v1", help="Its key is REAL_MODEL_KEY.")


def pytest_sessionstart():
    """Before any test's import of the application, which lists the files that it will serve."""
    prepare.collect_static_files()


def pytest_collection_modifyitems(items):
    """The files that start whole installs take longest, so they go first and no process is left finishing alone."""
    items.sort(key=lambda item: not hasattr(item.module, "Install"))
    for item in items:
        # A file's tests share a process. So do all that use the providers' SDKs, which take seconds to import.
        item.add_marker(pytest.mark.xdist_group("providers" if "providers" in item.path.parts else str(item.path)))


def pytest_collection_finish():
    gc.freeze()
    gc.enable()


@pytest.fixture(scope="session")
def django_db_setup():
    """pytest-django's test database would be reached as its owner, which no wall binds."""


@pytest.fixture(scope="session")
def database(django_db_blocker):
    prepare.load_django()
    with django_db_blocker.unblock(), servers.running(), prepare.migrated_database():
        yield


@pytest.fixture(scope="session")
def site(database):
    """The URL of a web server, with a Celery worker behind it. Both are threads, so `settings` reaches them."""
    from agents import tasks
    from config import web

    celery.conf.include = TASK_MODULES
    with supervisor.listen("127.0.0.1", 0) as listener:
        settings.PUBLIC_URL = f"http://127.0.0.1:{listener.getsockname()[1]}"
        server = web.server()
        gc.freeze()
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        until(lambda: server.started)
        with start_worker(celery, pool="threads", concurrency=8, perform_ping_check=False, loglevel="WARNING"):
            yield settings.PUBLIC_URL
            tasks.let_go_of_work()
        server.should_exit = True
        thread.join()


@pytest.fixture(scope="session")
def model_server():
    with ModelServer() as server:
        yield server


@pytest.fixture
def model(model_server, request):
    """A scripted model. A request that the test did not script fails the test."""
    script = model_server.new_script()
    if (name := request.config.getoption("--real-model")) and request.node.get_closest_marker("scenario"):
        script.relay_to(request.config.getoption("--real-model-url"), name, os.environ.get("REAL_MODEL_KEY", ""))
    yield script
    script.close()
    assert not script.unscripted, "The model was called more often than the test expected."


@pytest.fixture
def backend():
    """A company's own system, for HTTP tools to call."""
    with Backend() as server:
        yield server


@pytest.fixture
def patience(model):
    """How many seconds a scenario waits for an answer."""
    return 120 if model.relay else 15


@pytest.fixture
def new_desk(site, no_errors_logged):
    with contextlib.ExitStack() as stack:
        yield lambda model=None: stack.enter_context(Desk(site, model))
    connection.close()


@pytest.fixture
def desk(model, new_desk):
    """A workspace with an owner, a teammate and the scripted model."""
    return new_desk(model)


@pytest.fixture
def other_desk(new_desk):
    """Someone else's workspace, with no model."""
    return new_desk()


@pytest.fixture
def chat(desk):
    """An anonymous visitor's open chat."""
    return desk.chat()


@pytest.fixture
def no_errors_logged():
    """Faults on other threads fail the test. One that expects an error clears this list."""
    errors = []
    handler = logging.Handler(logging.ERROR)
    handler.emit = lambda record: errors.append(logging.Formatter().format(record))
    logging.getLogger().addHandler(handler)
    yield errors
    logging.getLogger().removeHandler(handler)
    assert not errors, "\n".join(errors)
