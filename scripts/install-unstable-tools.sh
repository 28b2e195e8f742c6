#!/bin/sh
# Unpacks today's ocloc, iga64, Intel's driver and Mesa from Debian unstable into the project's cache, and leaves the
# system as it is. To move on to later releases, delete the folder that it makes there, unstable/. That holds:
#
#   ocloc, iga64   which run those programs
#   run            which runs any other program on unstable's libraries: run ./a.out ARG...
#   files/         what the packages hold
#   versions       a line for each package that judges us
set -eu

# ocloc opens the compiler's two libraries only as it runs. linux-libc-dev has the header of the xe kernel driver,
# and spirv-headers the grammar from which core/internal/spirv has its tables.
judges='intel-ocloc libigc2 intel-opencl-icd libgl1-mesa-dri mesa-vulkan-drivers'
others='libigdfcl2 libigc2-tools libegl-mesa0 libegl1 libgl1 libopengl0 libgbm1 linux-libc-dev spirv-headers'
others="$others libvulkan1 libvulkan-dev glslang-tools spirv-tools"

cache=${GENPLAY_CACHE:-$(dirname "$0")/../.cache}
mkdir -p "$cache/unstable"
cd "$cache/unstable"
if [ -e versions ] && [ "$(cat packages 2>/dev/null)" = "$judges $others" ]; then
	exit 0
fi
rm -f versions

# Whichever mirror serves this Debian also serves unstable.
# shellcheck disable=SC2016 # apt expands the field
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' 2>/dev/null | head -n 1)
if [ -z "$mirror" ]; then
	echo "This needs Debian, with apt's lists of packages: run apt-get update" >&2
	exit 1
fi

# apt gets a state of its own, in which nothing is installed. So it needs no root, and fetches even the C library.
mkdir -p apt/lists/partial apt/archives/partial apt/sources
: >apt/status
cat >apt/sources/unstable.sources <<END
Types: deb
URIs: $mirror
Suites: unstable
Components: main
Signed-By: /usr/share/keyrings/debian-archive-keyring.gpg
END
cat >apt/config <<END
Dir::Etc::SourceList "/dev/null";
Dir::Etc::SourceParts "$PWD/apt/sources";
Dir::State::Lists "$PWD/apt/lists";
Dir::State::Status "$PWD/apt/status";
Dir::Cache "$PWD/apt";
APT::Install-Recommends "false";
APT::Sandbox::User "$(id -un)";
END

echo "Downloading Intel's tools and Mesa from Debian unstable"
apt-get -c apt/config -qq update --error-on=any
# shellcheck disable=SC2086 # the lists are meant to be split
apt-get -c apt/config -qq install --download-only $judges $others
rm -rf files
for package in apt/archives/*.deb; do
	dpkg-deb --extract "$package" files
done

# The system's loader is too old for unstable's C library.
cat >run <<'END'
#!/bin/sh
libraries=${0%/*}/files/usr/lib/x86_64-linux-gnu
exec "$libraries/ld-linux-x86-64.so.2" --library-path "$libraries" "$@"
END
# ocloc's name ends in its version.
sed 's|"$@"|"${0%/*}"/files/usr/bin/ocloc-[0-9]* &|' run >ocloc
sed 's|"$@"|"${0%/*}"/files/usr/bin/iga64 &|' run >iga64
chmod +x run ocloc iga64

# The versions come last, since they mark the folder as whole.
for package in $judges; do
	dpkg-deb --show apt/archives/"$package"_*.deb
done >versions.part
rm -rf apt
echo "$judges $others" >packages
mv versions.part versions
cat versions
