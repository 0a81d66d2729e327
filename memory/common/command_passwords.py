"""Programs that take a password on their command line.

A short option means something else to each program: `-p` is a password to `mysql` and a port to `docker run`.
So an option counts only in a command that runs one of its programs.
"""

import re
from typing import NamedTuple

# How far before an option its program is looked for. The bound keeps the time linear.
_COMMAND_CHARS = 400
_QUOTED_OR_CONTINUED = r""""[^"]*+"|'[^']*+'|\\\r?\n"""
# The end of a command, or so many plain words in a row that this is a sentence.
_COMMAND_ENDS = r"[\n`|;]|&&|(?: [A-Za-z]++[,.]?){4} "
# A user's name, after the quote that may enclose it together with the password.
_USER = r"""["']?[^\s:%"']{0,100}+"""


class PasswordOption(NamedTuple):
    # Separated by spaces. Each also stands for longer names, as `mysql` does for `mysqldump`.
    programs: str
    # A pattern for what stands directly before the password.
    lead: str
    # For a subcommand, a pattern for the programs that have it.
    after: str = ""

    def belongs_to_program(self, found: re.Match[str]) -> bool:
        """Whether the option that was found stands in a command that runs one of the programs."""
        before = found.string[max(0, found.start() - _COMMAND_CHARS) : found.start() + 1]
        names = "|".join(self.programs.split())
        command = re.match(
            rf"(?s).*(?<![\w.=@:-]){self.after}(?:{names})[\w.-]{{0,20}}+(\s.*)", before, re.ASCII
        )
        return bool(command and not re.search(_COMMAND_ENDS, re.sub(_QUOTED_OR_CONTINUED, "_", command[1])))


PASSWORD_OPTIONS = (
    # After a space, `mysql -p shop` names a database and asks for the password.
    PasswordOption("mysql mariadb 7z unrar", r"-p(?!(?:rint0?|rintf|rune|ath|erm)\b)"),
    PasswordOption("mongo cqlsh cypher-shell", "-p (?!-)"),
    PasswordOption("login", "-p (?!-)", after="(?:docker|podman|skopeo|registry|oras|az|oc|cf) "),
    PasswordOption("sshpass", r"(?<=sshpass )-p ?"),
    PasswordOption("redis-cli valkey-cli", "(?:-a|--pass) (?!-)"),
    PasswordOption("sqlcmd bcp zip unzip mosquitto_", "-P ?(?!-)"),
    PasswordOption("ldap", "-w (?!-)"),
    PasswordOption("keytool jarsigner", "-(?:src|dest)?(?:store|key)pass (?!-)"),
    PasswordOption("openssl", r"""-pass(?:in|out|word)? ["']?pass:"""),
    PasswordOption("curl", rf"(?:-[A-Za-z]{{0,5}}[uU] ?|--(?:proxy-)?user[ =]){_USER}:"),
    PasswordOption("http xh", rf"(?:-a |--auth[ =]){_USER}:"),
    PasswordOption("smbclient rpcclient", rf"(?:-U ?|--user[ =]){_USER}%"),
    PasswordOption(
        "htpasswd", r"-(?=[A-Za-z]{0,5}b)(?:(?=[A-Za-z]{0,5}n)\w{1,6}+|\w{1,6}+ \S{1,200}+) \S{1,100}+ "
    ),
)
