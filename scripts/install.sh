#!/bin/bash
# Copies a program into a folder, as root only if the folder needs it.
set -euo pipefail

program=$1
folder=$2

if mkdir -p "$folder" 2>/dev/null && [[ -w $folder ]]; then
  install -m 755 "$program" "$folder"
else
  echo "$folder needs root; make install PREFIX=\$HOME/.local does not."
  sudo mkdir -p "$folder"
  sudo install -m 755 "$program" "$folder"
fi
echo "Installed $folder/$(basename "$program")"
[[ :$PATH: == *":$folder:"* ]] || echo "Add $folder to your PATH to run it by name."
