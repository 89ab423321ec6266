"""The evaluator gives the arguments that bash gives."""

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from tests.shell.harness import ours, real

SETUP = "A=12 B=4 C=9 D=d a=p b=q y=v\n"
# Forms that general-purpose grammars reject or misread.
TRAPS = [
    "exec 9<>lockfile; show ok",
    'x="${x:-$((A / (8 / B)))}"; show "$x"',
    r'x="${x:-{\"k\":\"${y}\"}}"; show "$x"',
    'declare -A m; m[$a:$b]=1; show "${!m[@]}" "${m[p:q]}"',
    "show x\\\n",
    "A=09; show $((10#$A)) $((${B}000))",
    "cat <<EOF >/dev/null &\nbody\nEOF\nshow after",
    "cat <<EOF >/dev/null; show same line\nbody\nEOF",
    'x=$(cat <<ONE; cat <<TWO\n1\nONE\n2\nTWO\n); show "$x"',
    'x=$(cat <<EOF\nEOF2\nEOF\n); show "$x"',
    "x=1 >log; show $x",
    "set -- u v; for i do show $i; done",
    "show `echo a # comment`",
    'show "${N:-$((C > 8 ? C : 8))}"',
    'x=$(cat <<EOF\n$((C > 8 ? C : 8))\nEOF\n); show "$x"',
    "show $A/x_$B.log",
    "export A=$B/c-$D.e; show $A",
    "ls | sort | head -1 >/dev/null\nshow serve m &\nwait",
    "A=1 B=2\nshow $A $B",
    'x=$(cat <<EOF\na\n  $B\nEOF\n); show "$x"',
    "[[ ! $A =~ x ]] && show yes; [ ! $A = x ] && show also",
    "[[ $a =~ p && $b =~ q ]] && show yes; [ $A -gt 1 -a $B = x ] || show no",
    'x=$(echo a && echo b > log); show "$x"',
    "show - <<EOF\nbody\nEOF",
    'show "  $C" "a\nb"',
    "show --a >log --b",
    "show --a \\ \nshow next",
    "show a\\\nb",
    "set -- one; show $1x $10",
    "show $((0?1:1?2:3)) $((2**3**2))",
]
CONSTRUCTS = [
    'v=a/b.c.d; show ${v#*/} ${v##*.} ${v%.*} ${v%%.*} ${v/./-} ${v//./-} ${#v} ${v:2:3} ${v: -1} ${v^^} "${v/#a/z}"',
    'e=; show "${e:-d}" "${e-d}" "${e:+p}" "${e+p}" ${u:=set} $u ${A:+--n "$A x"}',
    'r=(a "b c"); r+=(d); r[5]=f; show "${r[@]}" "${r[*]}" ${#r[@]} "${!r[@]}" ${r[-1]} "${r[@]:1:2}" ${r[@]/#/-}',
    'r=(); show a "${r[@]}" ${r[@]+"${r[@]}"} "" b',
    'ARGS="--a 1"; ARGS+=" --b  2"; show $ARGS x$ARGS"y z"',
    'IFS=, read -ra r <<< "a,b,,c"; show "${r[@]}"; x=$(IFS=:; echo "${r[*]}"); show $x',
    'read -r one rest <<< " a b  c "; show "$one" "$rest"',
    "while read -r l; do show $l; done <<EOF\na b\nc\nEOF",
    'f() { local A=1; g; return 3; }; g() { show $A "$#"; A=2; }; f x; show $? $A',
    "f() { while [[ $# -gt 0 ]]; do case $1 in --n) n=$2; shift 2;; *) shift;; esac; done; }; f a --n 4 b; show $n",
    "for ((i = 1; i <= 16; i *= 2)); do ((i == 4)) && continue; ((i > 8)) && break; show $i; done",
    "for i in 1 2; do for j in a b; do show $i$j; continue 2; done; done",
    "i=0; until ((i++ >= 2)); do show $i; done",
    "case b200-x in h*) show h;; b[0-9]00*|gb*) show b;& z) show fell;; *) show other;; esac",
    "show {1..3} x{a,b{c,d}}y {08..10} {a} {} '{p,q}' {5..1..2}",
    "show $(seq -s, 1 3) $(seq 2 2 6) $(printf '%s\\n' 8 2 8 | sort -nu | paste -sd, -)",
    "show \"$(printf '%03d|%-4s|%q|%%' 7 a 'x y')\" $(basename /a/b.sh .sh) $(dirname a/b/c)",
    "printf -v x '%s,' a b; show $x $(echo AB | tr '[:upper:]' '[:lower:]') $(echo a:b | cut -d: -f2)",
    "[[ v0.5.12 =~ ^v([0-9]+)\\.([0-9]+) ]] && show ${BASH_REMATCH[@]}",
    '[[ $a == "p*" ]] || show quoted; [[ abc == a* ]] && show glob; p="a?c"; [[ abc == $p ]] && show held',
    "n=A; show ${!n}; unset A; show ${A-gone}",
    'cmd="show \\"a b\\" $A"; eval "$cmd"; eval "z=$B"; show $z',
    "(A=1; show $A); show $A; A=5 true; show $A",
    "show $((-7 / 2)) $((-7 % 2)) $((1 << 4)) $((0x10 + 010)) $((A += 2, A)) $((!0 && 2 > 1)) $((1--1))",
    "declare -i n=2+3; n+=4; show $n; let n++; show $n",
    "false || show one && show two; true && false || show three; ! false && show four",
    "show $'a\\tb' \"\\$x \\a\" 'it'\\''s'",
    "x=$(show a; exit 1; show b); show c; exit; show d",
    'echo \'k: v\' > c.yaml; echo "n: $A" >> c.yaml; show "$(cat c.yaml)"',
]


@pytest.mark.parametrize("script", TRAPS + CONSTRUCTS)
def test_written_script(script, tmp_path):
    expected, errors = real(SETUP + script, tmp_path)
    assert expected and not errors
    assert ours(SETUP + script) == expected


names = st.sampled_from(["a", "b", "c", "A", "B"])
numbers = st.recursive(
    st.sampled_from(["0", "1", "2", "7", "A", "B", "$C"]),
    lambda inner: st.one_of(
        st.builds("({} {} {})".format, inner, st.sampled_from("+ - * < >= == && || & |".split()), inner),
        st.builds("{} {} {}".format, inner, st.sampled_from("+ - * > !=".split()), inner),
        st.builds("({} ? {} : {})".format, inner, inner, inner),
    ),
    max_leaves=4,
)
plain = st.sampled_from(["x", "--n", "a.b", "1", "p", "k=v", "/"])
pieces = st.recursive(
    st.one_of(
        plain,
        st.sampled_from(["''", "'u v'", "\\ ", '"${r[@]}"', "${r[@]}", '"${r[*]}"', "${#r[@]}", "${r[1]}", '" w "']),
        st.builds("${{{}}}".format, names),
        st.builds('"${}"'.format, names),
        st.builds("$(({}))".format, numbers),
        st.builds(
            "${{{}{}}}".format, names, st.sampled_from(["#?", "%.*", "##*.", "/p/z", "// /_", ":1", ":0:2", "^^"])
        ),
    ),
    lambda inner: st.one_of(
        st.builds("${{{}{}{}}}".format, names, st.sampled_from([":-", "-", ":+", "+"]), inner),
        st.builds("$(echo {} {})".format, plain, inner),
        st.builds('"$(printf %s- {})"'.format, inner),
    ),
    max_leaves=3,
)
words = st.lists(pieces, min_size=1, max_size=3).map("".join)
lists = st.lists(words, max_size=3).map(" ".join)
scalars = st.sampled_from(["a", "b", "c"])
tests = st.one_of(
    st.builds("[[ {} {} {} ]]".format, words, st.sampled_from(["==", "!="]), st.one_of(plain, st.just("p*"))),
    st.builds('[ {} "${}" ]'.format, st.sampled_from(["-n", "-z"]), names),
    st.builds("[ $A {} $B ]".format, st.sampled_from(["-lt", "-ge", "-eq"])),
    st.builds("(( {} ))".format, numbers),
)
statements = st.recursive(
    st.one_of(
        st.builds("show {}".format, lists),
        st.builds("{}{}{}".format, scalars, st.sampled_from(["=", "+="]), words),
        st.builds("r{}({})".format, st.sampled_from(["=", "+="]), lists),
        st.builds("{}=$(({}))".format, st.sampled_from("AB"), numbers),
        st.builds("unset {}".format, scalars),
    ),
    lambda inner: st.one_of(
        st.builds("if {}; then {}; else {}; fi".format, tests, inner, inner),
        st.builds("{} && {{ {}; true; }} || {{ {}; }}".format, tests, inner, inner),
        st.builds("for c in {}; do {}; done".format, lists, inner),
        st.builds("case {} in p*|x) {};; '') ;; *) {};; esac".format, words, inner, inner),
        st.builds("( {}; {} )".format, inner, inner),
        st.builds('f() {{ local a="$1"; {}; }}; f {}'.format, inner, lists),
    ),
    max_leaves=4,
)
scripts = st.lists(statements, min_size=1, max_size=5).map(
    lambda body: SETUP + "r=(s 't u')\n" + "\n".join(body) + '\nshow "$a" $b "$c" $A "${r[@]}"'
)


@settings(max_examples=150)
@given(script=scripts)
def test_generated_script(script, tmp_path):
    expected, errors = real(script, tmp_path)
    assume(not errors)
    assert ours(script) == expected
