"""Draw maps whose pixels follow from arithmetic."""


def box(name, x0, y0, x1, y1, color, z=0, fog=255, **stages):
    corner = {"color": color, "z": z, "fog": fog}
    return {"name": name, "prim": "sprite", "depth": {}, **stages,
            "vertices": [{"x": x0, "y": y0, **corner}, {"x": x1, "y": y1, **corner}]}


def film(*frames):
    return {"kind": "draw", "width": 16, "height": 8, "frames": [{"draws": draws} for draws in frames]}


def hall(x=2):
    return film([box("wall", 0, 0, 16, 6, [9, 9, 9, 128], 5), box("crate", x, 1, x + 3, 3, [255, 0, 0, 64], 70)])
