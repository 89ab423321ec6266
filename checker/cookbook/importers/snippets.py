def commands_in(text):
    import re

    from checker.cookbook import invocation

    t = "\n".join(re.sub(r"(^|\s)#.*?( \\)?$", lambda m: m[2] or "", l) for l in text.splitlines()).replace("\\\n", " ")
    out = []
    for l in t.splitlines():
        try:
            c = invocation.parse(l)
        except ValueError:
            continue
        if c.engine:
            out.append(c)
    return out
