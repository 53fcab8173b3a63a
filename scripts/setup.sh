#!/bin/bash
# Installs the system packages that are missing for the given jobs: build, test, bench, lint, wheel, package.
set -euo pipefail

python=${PYTHON:-/usr/bin/python3}
debian=()
homebrew=()
supported="bgsplit needs OpenCV 4.6 or a later 4.x, and FFmpeg 5.1 or later"

# need DEBIAN_PACKAGES HOMEBREW_FORMULA CHECK... notes the packages if the check fails.
need() {
  if ! "${@:3}" >/dev/null 2>&1; then
    read -ra names <<<"$1"
    debian+=("${names[@]}")
    read -ra names <<<"$2"
    homebrew+=("${names[@]}")
  fi
}

find_missing() {
  debian=()
  homebrew=()
  for job in "$@"; do
    case $job in
    build)
      need g++ gcc command -v g++
      need pkg-config pkgconf command -v pkg-config
      need libopencv-dev opencv@4 pkg-config --atleast-version=4.6 opencv4
      need "libavformat-dev libavcodec-dev libavutil-dev libswscale-dev" ffmpeg \
        pkg-config --exists "libavformat >= 59.27" libavcodec libavutil libswscale
      ;;
    test) need ffmpeg ffmpeg command -v ffmpeg ;;
    bench)
      need ffmpeg ffmpeg command -v ffmpeg
      need "python3-opencv python3-numpy" opencv@4 "$python" -c "import cv2, numpy"
      # Without it Debian's NumPy falls back on a BLAS that is many times slower.
      if command -v dpkg >/dev/null; then need libopenblas0 openblas dpkg -s libopenblas0; fi
      ;;
    lint)
      need shellcheck shellcheck command -v shellcheck
      need flake8 flake8 command -v flake8
      need mypy mypy command -v mypy
      need python3-numpy numpy "$python" -c "import numpy"
      ;;
    wheel)
      need g++ gcc command -v g++
      need "python3-numpy python3-pip python3-setuptools python3-wheel python3-venv" "numpy python-setuptools" \
        "$python" -c "import setuptools, numpy, pip, ensurepip; setuptools.Distribution().get_command_class('bdist_wheel')"
      ;;
    package)
      command -v dpkg >/dev/null || fail "a .deb can be built only on Debian or Ubuntu"
      need dpkg-dev dpkg command -v dpkg-shlibdeps
      ;;
    *) fail "unknown job $job" ;;
    esac
  done
}

fail() {
  echo "setup: $1" >&2
  exit 1
}

# check_offer PACKAGE LEAST [BELOW] fails if the package is wanted and apt's version will not do.
check_offer() {
  [[ " ${debian[*]} " == *" $1 "* ]] || return 0
  local offer
  offer=$(LC_ALL=C apt-cache policy "$1" | sed -n 's/^ *Candidate: \([0-9]*:\)\{0,1\}\([0-9]\)/\2/p')
  if ! dpkg --compare-versions "$offer" ge "$2" || ! dpkg --compare-versions "$offer" lt-nl "${3:-}"; then
    fail "apt offers $1 ${offer:-in no version}, but $supported; nothing was installed"
  fi
}

find_missing "$@"
((${#debian[@]})) || exit 0

if [[ $(uname) == Darwin ]]; then
  command -v brew >/dev/null || fail "install Homebrew (https://brew.sh), then try again"
  echo "Installing missing packages with Homebrew: ${homebrew[*]}"
  brew install "${homebrew[@]}"
elif command -v apt-get >/dev/null; then
  apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  "${apt[@]}" update
  check_offer libopencv-dev 4.6 5
  check_offer libavformat-dev 5.1
  echo "Installing missing packages with apt: ${debian[*]}"
  "${apt[@]}" install -y --no-install-recommends "${debian[@]}"
else
  fail "install what Debian calls ${debian[*]}, then try again; $supported"
fi

find_missing "$@"
((${#debian[@]} == 0)) || fail "still missing or too old: ${debian[*]} ($supported)"
