#!/bin/sh
# Writes the archives of a release. `make dist` runs it, once the site is built and embedded.
# usage: dist.sh OUTPUT_DIRECTORY VERSION OS-ARCH...
set -eu
out=$1 version=$2
shift 2

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

pack() {
	# The variable keeps macOS's tar from adding a "._" file for each of ours.
	COPYFILE_DISABLE=1 tar -czf "$out/$1.tar.gz" -C "$stage" "$1"
	echo "Built $out/$1.tar.gz"
}

for platform; do
	name=genplay-$version-$platform
	mkdir "$stage/$name"
	CGO_ENABLED=0 GOOS=${platform%-*} GOARCH=${platform#*-} \
		go build -trimpath -ldflags "-s -w -X main.version=$version" -o "$stage/$name/" ./cmd/genplay
	cp LICENSE dist/site/notices.txt "$stage/$name"
	pack "$name"
done

cp -R dist/site "$stage/genplay-$version-site"
pack "genplay-$version-site"
