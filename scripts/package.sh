#!/bin/bash
# Makes a Debian package of the program $1, built with the tags $2, in the folder $3.
set -euo pipefail
umask 022

program=$1
tags=$2
folder=$3

work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
root=$work/debian/bgsplit
share=$root/usr/share

# put FILE writes its input there.
put() { mkdir -p "$(dirname "$1")" && cat >"$1"; }

# The program holds these modules' code, so their terms travel with it.
licences() {
  cat LICENSE
  go list -tags "$tags" -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' . | sort -u |
    while read -r module dir; do
      printf '\n==== %s\n\n' "$module"
      find "$dir" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'notice*' -o -iname 'copying*' \) -exec cat {} +
    done
}

install -D -s "$program" "$root/usr/bin/bgsplit"
"$program" man | gzip -9n | put "$share/man/man1/bgsplit.1.gz"
"$program" completion bash | put "$share/bash-completion/completions/bgsplit"
"$program" completion zsh | put "$share/zsh/vendor-completions/_bgsplit"
"$program" completion fish | put "$share/fish/vendor_completions.d/bgsplit.fish"
install -D -m 644 -t "$root/usr/lib/systemd/system" systemd/*
licences | put "$share/doc/bgsplit/copyright"
cp -r README.md CHANGELOG.md docs "$share/doc/bgsplit"
ln -s copyright "$share/doc/bgsplit/LICENSE"

# A tilde sorts before a release, as the hyphen does in Go's versions.
version=$("$program" --version | sed -n '1{s/.* v\?//; s/(devel)/0~devel/; s/-/~/g; p}')
architecture=$(dpkg --print-architecture)
mkdir "$root/DEBIAN"
touch "$work/debian/control" # dpkg-shlibdeps will not start without it
depends=$(cd "$work" && dpkg-shlibdeps -O --warnings=0 "$root/usr/bin/bgsplit")

put "$root/DEBIAN/control" <<EOF
Package: bgsplit
Version: $version
Architecture: $architecture
Maintainer: The bgsplit authors
Installed-Size: $(du -sk "$root" | cut -f1)
Depends: ${depends#*=}
Section: video
Priority: optional
Description: split video into background and foreground with robust PCA
 bgsplit turns video files, image folders and streams into foreground masks,
 backgrounds and lists of events, one at a time or in batches.
EOF

mkdir -p "$folder"
rm -f "$folder"/bgsplit_*.deb
dpkg-deb --root-owner-group --build "$root" "$folder/bgsplit_${version}_$architecture.deb"
