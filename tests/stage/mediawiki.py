"""A real MediaWiki on SQLite and PHP's own server, wholly inside one folder."""

import json
import os
import re
import secrets
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from xml.sax.saxutils import escape

import httpx2

from wikiglean.wiki.editors import IP_ADDRESS

SOURCE = Path(os.environ.get("MEDIAWIKI_PATH", "/usr/share/mediawiki"))
HOW_TO_INSTALL = "apt-get install --no-install-recommends mediawiki php-sqlite3 php-cli"

# The two tags stand in for Wikipedia's Disambiguator and Wikibase extensions, by setting the same properties.
SETTINGS = """
$wgServer = 'http://' . ( $_SERVER['HTTP_HOST'] ?? '127.0.0.1' );
$wgCacheDirectory = __DIR__ . '/cache';
$wgJobRunRate = 0;
$wgNamespaceAliases['Wikipedia'] = NS_PROJECT;
$wgEnableEmail = false;
$wgHooks['ParserFirstCallInit'][] = function ( $parser ) {
    foreach ( [ 'disambiguation' => 'disambiguation', 'shortdesc' => 'wikibase-shortdesc' ] as $tag => $name ) {
        $parser->setHook( $tag, function ( $text, $attributes, $parser ) use ( $name ) {
            $parser->getOutput()->setPageProperty( $name, $text ?? '' );
            return '';
        } );
    }
};
"""


@dataclass(frozen=True)
class Edit:
    title: str
    editor: str
    text: str
    time: str = "2020-01-01T00:00:00Z"


def is_installed():
    return bool(shutil.which("php")) and (SOURCE / "api.php").exists()


class MediaWiki:
    """`url` is what to give as `--wiki`."""

    def __init__(self, folder):
        self.folder, self.url = folder, None
        for name in ("db", "cache", "tmp"):
            (folder / name).mkdir(parents=True)
        self._environment = os.environ | {"TMPDIR": str(folder / "tmp")}
        self._run(
            "install.php",
            *("--dbtype", "sqlite", "--dbpath", folder / "db", "--dbname", "stage", "--confpath", folder),
            *("--server", "http://127.0.0.1", "--scriptpath", "", "--skins", "Vector"),
            *("--extensions", "Cite,ParserFunctions", "--pass", secrets.token_hex(12), "Stage", "Admin"),
        )
        with (folder / "LocalSettings.php").open("a", encoding="utf-8") as settings:
            settings.write(SETTINGS)
        self._environment["MW_CONFIG_FILE"] = str(folder / "LocalSettings.php")

    def add_accounts(self, names, *, bots=()):
        """Accounts must exist before their edits are imported, or those count as an outsider's."""
        self._run(
            "eval.php",
            given="$groups = MediaWiki\\MediaWikiServices::getInstance()->getUserGroupManager(); "
            "foreach (json_decode(getenv('ACCOUNTS'), true) as [$name, $bot]) { "
            "$user = User::newFromName($name, false); if (!$user->idForName()) $user->addToDatabase(); "
            "if ($bot) $groups->addUserToGroup($user, 'bot'); }\n",
            ACCOUNTS=json.dumps([[name, name in bots] for name in (*names, *bots)]),
        )

    def add_pages(self, texts):
        """Pages from {title: wikitext}. All tests of one process share a wiki, so use titles of your own."""
        now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
        self.add_edits(Edit(title, "Admin", text, now) for title, text in texts.items())

    def add_edits(self, edits):
        revisions = {}
        for edit in edits:
            tag = "ip" if re.match(IP_ADDRESS, edit.editor) else "username"
            revisions.setdefault(edit.title, []).append(
                f"<revision><timestamp>{edit.time}</timestamp>"
                f"<contributor><{tag}>{escape(edit.editor)}</{tag}></contributor>"
                f"<text>{escape(edit.text)}</text></revision>"
            )
        pages = (
            f"<page><title>{escape(title)}</title>{''.join(of)}</page>" for title, of in revisions.items()
        )
        dump = self.folder / "import.xml"
        dump.write_text(
            f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.10/" version="0.10">{"".join(pages)}'
            "</mediawiki>",
            encoding="utf-8",
        )
        self.import_dump(dump)

    def import_dump(self, path, *options):
        """`options` are those of importDump.php."""
        self._run("importDump.php", "--username-prefix=imported", *options, path)
        self._run("runJobs.php", "--quiet")
        self.sql("DELETE FROM objectcache")
        self.sql(
            "UPDATE user SET user_editcount = (SELECT count(*) FROM revision JOIN actor"
            " ON rev_actor = actor_id WHERE actor_user = user_id)"
        )

    def sql(self, statement, *values):
        with closing(sqlite3.connect(self.folder / "db" / "stage.sqlite")) as database, database:
            return database.execute(statement, values).fetchall()

    def export(self, path):
        """Write the wiki's stub history dump."""
        self._run("dumpBackup.php", "--full", "--stub", "--quiet", f"--output=file:{path}")
        return path

    def render(self, wikitext):
        """The HTML that the wiki makes of `wikitext`."""
        fields = {"action": "parse", "text": wikitext, "contentmodel": "wikitext", "disablelimitreport": "1"}
        fields |= {"prop": "text", "format": "json", "formatversion": "2"}
        reply = httpx2.post(f"{self.url}/api.php", data=fields, trust_env=False, timeout=60)
        return reply.json()["parse"]["text"]

    @contextmanager
    def serving(self, port=0):
        log = self.folder / "server.log"
        with log.open("wb") as output:
            command = ["php", "-d", "opcache.enable_cli=1", "-S", f"127.0.0.1:{port}", "-t", str(SOURCE)]
            server = subprocess.Popen(command, stdout=output, stderr=output, env=self._environment)
        try:
            while not (started := re.search(r"\((http://\S+)\) started", log.read_text(encoding="utf-8"))):
                if server.poll() is not None:
                    raise RuntimeError(f"PHP's server did not start: {log.read_text(encoding='utf-8')}")
                time.sleep(0.02)
            self.url = started[1]
            yield self
        finally:
            server.terminate()
            server.wait()

    def _run(self, script, *arguments, given="", **variables):
        done = subprocess.run(
            ["php", SOURCE / "maintenance" / script, *arguments],
            input=given,
            env=self._environment | variables,
            capture_output=True,
            encoding="utf-8",
        )
        if done.returncode:
            raise RuntimeError(f"{script} failed:\n{done.stdout}\n{done.stderr}")
