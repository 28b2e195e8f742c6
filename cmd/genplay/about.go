package main

import (
	"fmt"
	"io/fs"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/genplay-dev/genplay/cmd/genplay/embedded"
)

// version is set by the Makefile, through the linker.
var version string

// aboutFlags stand in place of a command, as --help does.
type aboutFlags struct {
	Version versionFlag `help:"Print the version."`
	Notices noticesFlag `help:"Print the licences of genplay and of the software in it."`
}

type versionFlag bool

// BeforeReset is kong's hook for a flag that acts before a command is demanded.
func (versionFlag) BeforeReset(app *kong.Kong) error {
	name := version
	if info, ok := debug.ReadBuildInfo(); ok && name == "" {
		name = strings.TrimPrefix(info.Main.Version, "v")
	}
	fmt.Printf("genplay %s %s/%s\n", name, runtime.GOOS, runtime.GOARCH)
	app.Exit(0)
	return nil
}

type noticesFlag bool

// BeforeReset prints the site's notices, which cover the command too.
func (noticesFlag) BeforeReset(app *kong.Kong) error {
	site, err := embedded.Site()
	app.FatalIfErrorf(err)
	text, err := fs.ReadFile(site, "notices.txt")
	app.FatalIfErrorf(err)
	fmt.Printf("%s", text)
	app.Exit(0)
	return nil
}
