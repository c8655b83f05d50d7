"""A whole install in other processes, started as its users start it."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import psycopg

from config.environment import ROOT
from tests.support import prepared
from tests.support.chat import Chat, http, new_token, signed
from tests.support.waiting import until

MOSTRADOR = Path(sys.executable).with_name("mostrador")


class Install:
    def __init__(self, *options, first_start=False, starter=(ROOT / "bin/start",), **environment):
        self.folder = Path(tempfile.mkdtemp(prefix="mostrador-install-", dir="/tmp"))
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.options, self.first_start, self.starter = options, first_start, starter
        inherited = {
            name: value for name, value in os.environ.items() if not name.startswith(("DJANGO_", "MOSTRADOR_"))
        }
        self.environment = inherited | {
            "MOSTRADOR_DATA_DIR": str(self.folder),
            "MOSTRADOR_EMBEDDING_MODEL": "none",
            "MOSTRADOR_ENV_FILE": os.devnull,
            "MOSTRADOR_OUTBOUND_ALLOW": "127.0.0.1/32",
            "MOSTRADOR_RATE_LIMIT_FACTOR": "1000",
            **environment,
        }
        self.process = None

    def __enter__(self):
        return self

    def __exit__(self, *error):
        if self.process and self.process.poll() is None:
            self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    def start(self):
        if not self.first_start and not any(self.folder.iterdir()):
            prepared.copy_to(self.folder)
        with (self.folder / "output").open("w") as output:
            command = [*self.starter, "--port", str(self.port), *self.options]
            self.process = subprocess.Popen(command, env=self.environment, stdout=output, stderr=output)
        until(lambda: "Mostrador is running" in self.output or self.process.poll() is not None, 180)
        assert self.process.poll() is None, self.output
        return self

    def stop(self):
        self.process.terminate()
        return self.process.wait(40)

    @property
    def output(self):
        return (self.folder / "output").read_text()

    def child(self, name):
        """The process of web, worker, beat, postgres or valkey."""
        return psutil.Process(int((self.folder / f"{name}.pid").read_text().split()[0]))

    def connect(self, database="mostrador"):
        """As the tables' owner."""
        host, password = str(self.folder / "sockets"), (self.folder / "postgres.key").read_text().strip()
        return psycopg.connect(host=host, user="mostrador", password=password, dbname=database, autocommit=True)

    def command(self, *arguments, **options):
        return subprocess.run([MOSTRADOR, *arguments], env=self.environment, capture_output=True, text=True, **options)

    def sign_in_link(self, email):
        return re.search(r"http\S+", self.command("sign-in", email).stdout)[0]

    def create_workspace(self, slug, *options):
        result = self.command("workspace", "create", slug, "--json", *options)
        assert result.returncode == 0, result.stderr
        return RemoteDesk(self.url, json.loads(result.stdout))


class RemoteDesk:
    """A workspace of another process's install, known only through its public names."""

    def __init__(self, site, printed):
        self.site, self.printed, self.slug = site, printed, printed["slug"]

    def api(self, method, path, headers=None, **options):
        headers = {"Authorization": f"Bearer {self.printed['api_key']}", **(headers or {})}
        response = http.request(method, f"{self.site}/api/v1/{path}", headers=headers, **options)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def use_model(self, model):
        self.api("PATCH", "agent/", json={"model": {"provider": "openai", "name": "scripted", "base_url": model.url}})

    def chat(self, sub=None, **claims):
        body = {"identity": signed(self.printed["widget_secret"], sub, **claims)} if sub else {}
        return Chat(self.site, new_token(self.site, self.slug, **body))

    def listed(self, path):
        """All the pages of a list."""
        page = self.api("GET", path)
        return page["results"] + (self.listed(page["next"].partition("/api/v1/")[2]) if page["next"] else [])

    def transcript(self, ticket_id):
        messages = self.listed(f"tickets/{ticket_id}/messages/")
        return [(message["author"], message["text"]) for message in messages]
