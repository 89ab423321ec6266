"""Programs that run another command: `sudo`, `env`, `srun`, `docker run` and the like."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from itertools import takewhile

from checker.core.facts import Setting, Word
from checker.core.structs import Struct
from checker.shell.values import join, perhaps, portion, unknown

SHELLS = frozenset({"bash", "sh", "dash", "zsh"})
_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)=").match


class Wrapper(Struct):
    valued: str = ""  # flags that take the next word
    bare: str | None = None  # or else the flags that do not, when most do
    operands: int = 0  # words between the flags and the command
    assigns: bool = False  # NAME=VALUE before the command sets a variable
    container: bool = False  # the command inherits no variable


_DOCKER = Wrapper(
    bare="--rm --detach --interactive --tty --privileged --init --read-only --publish-all --no-healthcheck --quiet "
    "--oom-kill-disable --sig-proxy --replace --env-host --use-api-socket --disable-content-trust -d -i -t -P -q",
    operands=1,
    container=True,
)
_SBATCH = Wrapper(
    bare="--parsable --wait --exclusive --hold --requeue --no-requeue --quiet --verbose --test-only --contiguous "
    "--oversubscribe --overcommit --no-kill --spread-job --use-min-nodes --ignore-pbs -W -H -Q -v -s -O -k"
)
_SRUN = Wrapper(
    bare="--overlap --exclusive --pty --label --unbuffered --verbose --quiet --exact --whole "
    "--oversubscribe --overcommit "
    "--kill-on-bad-exit --preserve-env --container-writable --container-readonly --container-remap-root --no-kill "
    "--container-mount-home --container-entrypoint --no-container-mount-home --no-container-entrypoint "
    "--no-container-remap-root --container-entrypoint-log -l -u -v -Q -s -O -K -E -k"
)
_APPTAINER = Wrapper("-B --bind --env --env-file --pwd -H --home --overlay -W --workdir", operands=1)
_UV = Wrapper(
    "--with -w --from --python -p --project --directory --extra --group --env-file --with-requirements --index "
    "--index-url --extra-index-url --torch-backend"
)
WRAPPERS: dict[tuple[str, ...], Wrapper] = {
    **{
        (name,): Wrapper()
        for name in ("nohup", "setsid", "command", "builtin", "time", "unbuffer", "tini", "dumb-init")
    },
    ("exec",): Wrapper("-a"),
    ("sudo",): Wrapper("-u -g -h -p -C -D -R -T -U --user --group", assigns=True),
    ("env",): Wrapper("-u -C --unset --chdir", assigns=True),
    ("nice",): Wrapper("-n --adjustment"),
    ("ionice",): Wrapper("-c -n"),
    ("stdbuf",): Wrapper("-i -o -e"),
    ("timeout",): Wrapper("-k -s --kill-after --signal", operands=1),
    ("taskset",): Wrapper(operands=1),
    ("flock",): Wrapper("-w -E --timeout --wait", operands=1),
    ("numactl",): Wrapper("-N -m -C -i -p --cpunodebind --membind --physcpubind --interleave --preferred"),
    ("chrt",): Wrapper("-T -P -D", operands=1),
    ("gosu",): Wrapper(operands=1),
    ("xargs",): Wrapper("-I -n -P -d -L -a -E -s --max-args --max-procs --delimiter --arg-file"),
    ("parallel",): Wrapper("-j -P -n -N -a -S --jobs --colsep --delay --halt --joblog --results --timeout"),
    ("mpirun",): Wrapper("-n -np -N -H -x --np --host --hostfile --bind-to --map-by -bind-to -map-by"),
    ("nsys", "profile"): Wrapper(bare=""),
    **dict.fromkeys((("uv", "run"), ("uvx",)), _UV),
    **{(name, "run"): Wrapper("-n --name -p --prefix --cwd") for name in ("conda", "mamba", "micromamba")},
    **{(name, "run"): Wrapper("-e --environment") for name in ("poetry", "pipenv", "pdm", "pixi")},
    ("srun",): _SRUN,
    **{(program, verb): _DOCKER for program in ("docker", "podman", "nerdctl") for verb in ("run", "exec", "create")},
    **{(program, verb): _APPTAINER for program in ("apptainer", "singularity") for verb in ("exec", "run")},
}
PROGRAMS = frozenset(key[0] for key in WRAPPERS)
UNREAD = "<?options>"  # the flag of a word among a wrapper's options that is not known
_WORKDIR_FLAGS = ("--workdir", "--container-workdir", "--pwd", "--chdir")


class Unwrapped(Struct):
    words: Sequence[Word]
    wrappers: tuple[Word, ...] = ()
    settings: tuple[Setting, ...] = ()
    image: Word | None = None
    isolated: bool = False  # only `settings` and the `passed` names reach the command
    passed: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    may_pass_more: bool = False  # it is isolated, but a file or an unknown word may pass on further variables
    workdir: Word | None = None
    at_entry_point: bool = False  # the words are arguments for the entry point of `image`
    options: tuple[tuple[str, Word], ...] = ()  # those of the last wrapper that have a value

    def environment(self, outer: Mapping[str, Setting]) -> dict[str, Setting]:
        """The command's settings, given those of the shell that runs it."""
        kept = {name: outer[name] for name in outer if name in self.passed} if self.isolated else dict(outer)
        for name in self.removed:
            kept.pop(name, None)
        return kept | {setting.name: setting for setting in self.settings}


def as_setting(word: Word) -> Setting | None:
    """The setting that a word of the form `NAME=VALUE` makes, or None for any other word."""
    found = _ASSIGNMENT(word.text)
    if not found:
        return None
    value = portion(word, found.end())
    return Setting(found[1], perhaps(value) if word.maybe else value, portion(word, 0, found.end(1)).span)


def unwrap(words: Sequence[Word]) -> Unwrapped:
    result = Unwrapped(words)
    while result.words and (program := result.words[0].text.rpartition("/")[2]) in PROGRAMS:
        rest = result.words
        skip = int((program == "docker" and rest[1:2] and rest[1].text == "container") or 0)
        key = next(
            (key for key in ((program,), (program, *(w.text for w in rest[1 + skip : 2 + skip]))) if key in WRAPPERS),
            None,
        )
        if key is None or (program == "command" and rest[1:] and rest[1].text in ("-v", "-V")):
            break
        inner = _strip(result, key, WRAPPERS[key], len(key) + skip)
        if not inner.words and inner.image is result.image:
            break
        result = inner
    return result


def submitted(command: Sequence[Word]) -> Unwrapped:
    """The script that `sbatch` is given, with its arguments."""
    return _strip(Unwrapped(command), ("sbatch",), _SBATCH, 1)


def run_options(wrappers: Sequence[Word]) -> tuple[tuple[str, Word], ...] | None:
    """The flags and values of the `docker run` or the like among the wrappers of a command."""
    for index in reversed(range(1, len(wrappers))):
        if wrappers[index].text in ("run", "create"):
            program = wrappers[index - 1 - (index > 1 and wrappers[index - 1].text == "container")]
            key = (program.text.rpartition("/")[2], wrappers[index].text)
            if WRAPPERS.get(key) is _DOCKER:
                return _strip(Unwrapped(wrappers), key, _DOCKER, index + 1).options
    return None


def _takes_value(wrapper: Wrapper, flag: str) -> bool:
    if wrapper.bare is None:
        return flag in wrapper.valued.split()
    bare = wrapper.bare.split()
    return flag not in bare and (flag.startswith("--") or len(flag) == 2)


def _strip(outer: Unwrapped, key: tuple[str, ...], wrapper: Wrapper, index: int) -> Unwrapped:
    words, image, workdir = outer.words, outer.image, outer.workdir
    isolated = outer.isolated or wrapper.container
    may_pass_more = outer.may_pass_more or key[-1] == "exec"  # the container has variables of its own
    options: list[tuple[str, Word]] = []
    while index < len(words):
        word = words[index]
        flag, equals, _ = word.text.partition("=")
        if wrapper.assigns and _ASSIGNMENT(word.text):
            options.append(("--env", word))
        elif not word.text.startswith("-"):
            # Before more flags, an unknown word stands for flags too.
            if word.known or not (
                words[index + 1 :] and words[index + 1].text.startswith("-") and _more_flags(words, index)
            ):
                break
            may_pass_more = True
            options.append((UNREAD, word))
        elif word.text == "--env-host" or "<?" in flag:
            may_pass_more = True
            if "<?" in flag:
                options.append((UNREAD, word))
        elif word.text == "--":
            index += 1
            break
        elif equals:
            options.append((flag, portion(word, len(flag) + 1)))
        elif _takes_value(wrapper, flag) and index + 1 < len(words):
            index += 1
            options.append((flag, words[index]))
        index += 1
    if (wrapper.operands and key[-1] in ("run", "create")) or wrapper is _APPTAINER:
        image = words[index] if index < len(words) else unknown("image", words[0].span)
    index += wrapper.operands
    settings, passed, removed = (
        ([], [], []) if wrapper.container else (list(outer.settings), list(outer.passed), list(outer.removed))
    )
    entry: list[Word] = []
    for flag, value in options:
        if flag == "--container-image":
            image = value
        elif flag == "--entrypoint" and value.text:
            entry = [value]
        elif key == ("env",) and flag in ("-u", "--unset"):
            removed.append(value.text)
        elif flag in ("--env", "-x") or (flag == "-e" and wrapper.container):
            setting = as_setting(value)
            settings += [setting] if setting else []
            passed += [] if setting else [value.text]
        elif flag == "--export":
            items = (portion(value, *item.span()) for item in re.finditer("[^,]+", value.text))
            settings += filter(None, map(as_setting, items))
            names = [item.partition("=")[0] for item in value.text.split(",")]
            if not (isolated or "ALL" in names or any("<?" in name for name in names)):
                isolated = True
                passed += names
                settings = [setting for setting in settings if setting not in outer.settings or setting.name in names]
        elif flag in _WORKDIR_FLAGS or (flag == "-w" and wrapper.container):
            workdir = value
        elif flag in ("--env-file", "--export-file"):
            may_pass_more = True
    may_pass_more = may_pass_more or any("<?" in name for name in passed)
    wrappers = (*outer.wrappers, *words[:index])
    command = [*entry, *words[index:]]
    if command and key in (("xargs",), ("parallel",)):
        command = _with_input(command, key[0], " ".join(word.text for word in words[:index]))
    starts_image = bool(wrapper.operands and key[-1] in ("run", "create"))
    starts_image = starts_image or any(word.text == "--container-entrypoint" for word in words[:index])
    return Unwrapped(
        command,
        wrappers,
        tuple(settings),
        image,
        isolated,
        tuple(passed),
        tuple(removed),
        may_pass_more,
        workdir,
        starts_image and all(flag != "--entrypoint" for flag, _ in options),
        tuple(options),
    )


def _with_input(command: list[Word], program: str, options: str) -> list[Word]:
    """`xargs` and `parallel` put their input in place of a token, or else at the end."""
    if program == "parallel":
        token = r"\{[\d.#%/]*\}"
        command = list(takewhile(lambda word: not word.text.startswith(":::"), command))
    else:
        given = re.search(r" (?:-[0rt]*I ?|-i|--replace=?)(\S*)", options)
        token = re.escape(given[1] or "{}") if given else "(?!)"
    filled = []
    for word in command:
        start, pieces = 0, list[Word]()
        for found in re.finditer(token, word.text):
            pieces += [portion(word, start, found.start()), unknown("input", word.span)]
            start = found.end()
        filled.append(join([*pieces, portion(word, start)]) if pieces else word)
    return [*filled, perhaps(unknown("input", command[-1].span))] if command and filled == command else filled


def _more_flags(words: Sequence[Word], index: int) -> bool:
    """Whether what follows an unknown word reads as the wrapper's flags, and not as those of an image's entry point."""
    texts = " ".join((words[index].text, *words[index].choices))
    return not re.search(r"(?i)image|container|python|_bin|^<\?py>|^[^-]*[/:]", texts)
