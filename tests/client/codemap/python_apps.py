from textwrap import dedent

from memory.client.codemap.readers import map_checkout


def mapped(root, files):
    for name, source in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(source if isinstance(source, bytes) else dedent(source).encode())
    return map_checkout(root)


def routes(code_map):
    return {f"{','.join(route['methods'])} {route['path']}": route["auth"] for route in code_map["routes"]}


def models(code_map):
    return {model["name"]: " ".join(model["fields"]) for model in code_map["models"]}
