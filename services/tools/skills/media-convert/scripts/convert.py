import json
import subprocess
import sys
from pathlib import Path

OPTIONS = {
    "mp4": ["-pix_fmt", "yuv420p", "-movflags", "+faststart"],
    "mp3": ["-vn", "-q:a", "4"],
    "wav": ["-vn"],
    "gif": ["-r", "12"],
    "png": ["-frames:v", "1", "-update", "1"],
}

asked = json.load(sys.stdin)
source, kind, start = Path(asked["file"]), asked["to"], asked["startSeconds"]
target = Path("output") / f"{source.stem}.{kind}"
target.parent.mkdir()

command = ["ffmpeg", "-nostdin", "-loglevel", "error", "-abort_on", "empty_output"]
if start:
    command += ["-ss", f"{start:f}"]
command += ["-i", source, "-threads", "2", *OPTIONS[kind]]
if "endSeconds" in asked:
    if asked["endSeconds"] <= start:
        sys.exit("endSeconds must be after startSeconds.")
    command += ["-t", f"{asked['endSeconds'] - start:f}"]
if "-vn" not in OPTIONS[kind]:
    # H.264 takes only even widths and heights.
    width = f"min(iw,{asked['maxWidth']})" if "maxWidth" in asked else "iw"
    command += ["-vf", f"scale='trunc({width}/2)*2':-2"]

if subprocess.run([*command, target]).returncode != 0:
    sys.exit(f"ffmpeg could not turn {source.name} into {kind}.")
print(json.dumps({"file": str(target), "sizeBytes": target.stat().st_size}))
