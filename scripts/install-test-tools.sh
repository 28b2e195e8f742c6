#!/bin/sh
# Installs the outside programs that judge genplay in tests. Expected results depend on their
# versions, so this is done on Debian 12 only; elsewhere it lists what is missing.
set -eu

# Each row is a program and the package that holds it.
tools='
ocloc intel-opencl-icd
iga64 libigc-tools
clang-14 clang-14
llvm-as-14 llvm-14
clang-19 clang-19
llvm-as-19 llvm-19
chromium chromium
'

missing=$(echo "$tools" | while read -r program package; do
	[ -z "$program" ] || command -v "$program" >/dev/null || printf ' %s' "$package"
done)
[ -n "$missing" ] || exit 0

if ! grep -qs '^VERSION_CODENAME=bookworm$' /etc/os-release; then
	echo "Tests that need these Debian packages will be skipped:$missing"
	exit 0
fi

echo "Installing the missing test tools with apt-get:$missing"
sudo=
[ "$(id -u)" = 0 ] || sudo=sudo
$sudo apt-get update -qq
# shellcheck disable=SC2086 # the list is meant to be split
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $missing
