#!/bin/sh
# Installs the outside programs that judge genplay in tests. Expected results depend on their
# versions, so this is done on Debian 12 only; elsewhere it lists what is missing.
set -eu

# Each row is a program or a file, and the package that holds it.
tools='
ocloc intel-opencl-icd
/usr/include/CL/cl.h ocl-icd-opencl-dev
iga64 libigc-tools
GenX_IR libigc-tools
clang-14 clang-14
llvm-as-14 llvm-14
clang-19 clang-19
llvm-as-19 llvm-19
llvm-spirv-14 llvm-spirv-14
spirv-as spirv-tools
glslangValidator glslang-tools
/usr/include/spirv/unified1/spirv.core.grammar.json spirv-headers
c++filt binutils
mkdocs mkdocs
chromium chromium
chromium-headless-shell chromium-headless-shell
/usr/lib/x86_64-linux-gnu/dri/swrast_dri.so libgl1-mesa-dri
/usr/lib/x86_64-linux-gnu/libEGL_mesa.so.0 libegl-mesa0
/usr/include/EGL/egl.h libegl-dev
/usr/include/GL/gl.h libgl-dev
/usr/share/vulkan/icd.d/lvp_icd.x86_64.json mesa-vulkan-drivers
/usr/include/vulkan/vulkan.h libvulkan-dev
/usr/include/gbm.h libgbm-dev
/usr/include/libdrm/drm.h libdrm-dev
'

# `make test-browsers` needs these in their place.
[ "${1:-}" != browsers ] || tools='
firefox-esr firefox-esr
WebKitWebDriver webkit2gtk-driver
xvfb-run xvfb
xauth xauth
'

missing=$(echo "$tools" | while read -r program package; do
	[ -z "$program" ] || [ -e "$program" ] || command -v "$program" >/dev/null || echo "$package"
done | uniq | xargs)

give_up() {
	[ -z "$missing" ] || echo "$1, so tests that need these Debian packages cannot run: $missing"
	exit 0
}

grep -qs '^VERSION_CODENAME=bookworm$' /etc/os-release || give_up "This is not Debian 12"

# Tests take their kernels from packages such as piglit with `apt-get download`. That needs apt's
# lists, which container images leave out even if they have every tool.
if [ -z "$missing" ] && apt-cache show piglit >/dev/null 2>&1; then
	exit 0
fi

sudo=
if [ "$(id -u)" != 0 ]; then
	sudo=$(command -v sudo) || give_up "There is no sudo"
fi

echo "Updating apt's lists of packages"
$sudo apt-get update -qq
[ -n "$missing" ] || exit 0
echo "Installing the missing test tools with apt-get: $missing"
# shellcheck disable=SC2086 # the list is meant to be split
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $missing
