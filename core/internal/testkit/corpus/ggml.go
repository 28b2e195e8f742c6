package corpus

import (
	"fmt"
	"os"
)

// downloadUnstable leaves the files of a package from Debian unstable in the folder "files". apt gets a state of its own.
const downloadUnstable = `set -e
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1)
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror unstable main" >sources.list
mkdir -p lists/partial
apt() {
	apt-get -qq -oDir::Etc::SourceList="$PWD/sources.list" -oDir::Etc::SourceParts=- -oDir::State::Lists="$PWD/lists" \
		-oDir::State::Status=/dev/null -oDir::Cache="$PWD" -oAPT::Sandbox::User="$(id -un)" "$@"
}
apt update --error-on=any
apt download "$0"
dpkg-deb --extract ./*.deb files`

// GGMLLibrary gives llama.cpp's Vulkan back end, as Debian unstable had it on first use. It holds the SPIR-V of its shaders.
func GGMLLibrary() ([]byte, error) {
	const pkg = "libggml0-backend-vulkan"
	library, err := Remember("apt-get", []byte(pkg), func(work string) error {
		// A failure is not to be remembered as a refusal, since it may be the network's.
		const keep = `mv "$(find files -type f -name 'libggml-vulkan.so*')" ` + Product
		if _, err := Command(work, "sh", "-c", downloadUnstable+"\n"+keep, pkg); err != nil {
			return fmt.Errorf("downloading %s: %s", pkg, err.Error())
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return os.ReadFile(library)
}
