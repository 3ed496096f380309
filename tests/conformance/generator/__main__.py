from .files import ROOT, generate

for name, text in generate().items():
    (ROOT / name).parent.mkdir(parents=True, exist_ok=True)
    (ROOT / name).write_bytes(text.encode("utf-8"))
    print(f"wrote {name}")
