// Bench measures genplay beside Intel's compiler, on tuned kernels, on those of darktable and ufo, and on piglit's
// loops. It also sets our graphics shaders beside Mesa's.
package main

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"regexp"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/testkit/corpus"
)

func main() {
	command := flag.String("genplay", "", "time the command at this `path`, in place of comparing code")
	files := flag.String("files", "", "take the files whose path the `pattern` matches")
	targets := flag.String("targets", "", "compare code for the targets that the `pattern` matches")
	var d detail
	flag.IntVar(&d.worst, "worst", 0, "list this many of the kernels that compare worst in each respect")
	flag.StringVar(&d.listings, "listings", "", "write both compilers' code for each kernel into this `folder`")
	onlyGraphics := flag.Bool("graphics", false, "compare only graphics shaders")
	onlyTuned := flag.Bool("tuned", false, "compare only the tuned kernels, and list each")
	openCL := flag.String("opencl", "", "time only OpenCL C with -genplay, and save ocloc's time for the page at this `path`")
	var choice tunedChoice
	flag.StringVar(&choice.kernels, "kernels", "", "take the tuned kernels whose name or family the `pattern` matches")
	flag.BoolVar(&choice.heldOut, "held-out", false, "take the tuned kernels that are held out, in place of the others")
	flag.BoolVar(&choice.onlyCheck, "check", false, "check the results of the tuned kernels, and print no figures")
	flag.BoolVar(&choice.ownWidth, "own-width", false, "let genplay choose the width and registers of the tuned kernels")
	flag.Parse()
	choice.targets, choice.listings, choice.listsEach = *targets, d.listings, *onlyTuned
	err := namePeer()
	if err == nil && (*onlyTuned || *command == "" && *files == "" && !*onlyGraphics) {
		err = compareTuned(choice)
	}
	if err == nil && *openCL != "" {
		err = compareOpenCL(*command, *openCL)
	} else if err == nil && !*onlyTuned {
		err = run(*command, *files, *targets, d, *onlyGraphics)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func namePeer() error {
	version, err := corpus.UnstableVersion()
	if err == nil {
		fmt.Printf("The peer is ocloc %s, and for skl ocloc %s.\n\n", version, corpus.StableRelease)
	}
	return err
}

func run(command, filePattern, targetPattern string, d detail, onlyGraphics bool) error {
	wantFile, err := regexp.Compile(filePattern)
	if err != nil {
		return err
	}
	wantTarget, err := regexp.Compile(targetPattern)
	if err != nil {
		return err
	}
	if filePattern == "" && command == "" {
		if err := compareShaders(wantTarget, d.worst); err != nil || onlyGraphics {
			return err
		}
		fmt.Println()
	}
	files, err := loadFiles(wantFile)
	if err != nil {
		return err
	}
	if command != "" {
		return compareSpeed(files, command)
	}
	loops, err := loadLoops(wantFile)
	if err != nil {
		return err
	}
	fmt.Println("| Target | Kernels | Instructions (worst) | Estimated cycles (worst) | As wide | Kernels run | " +
		"Executed instructions (worst) |")
	fmt.Println("|---|--:|--:|--:|--:|--:|--:|")
	for _, t := range target.All {
		if wantTarget.MatchString(t.Name) {
			if err := compareCode(slices.Concat(files, loops), t, d); err != nil {
				return err
			}
		}
	}
	return nil
}

// file is a corpus file, with the IR that clang makes of it.
type file struct {
	path   string
	source corpus.Source
	ir     []byte
	// launches is nil for a file whose kernels are not run.
	launches launcher
	// onlyRun keeps a file's kernels out of the static figures.
	onlyRun bool
}

func loadFiles(want *regexp.Regexp) (files []file, err error) {
	for _, set := range []corpus.Set{corpus.UFO, corpus.Darktable} {
		paths, err := set.Files()
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			if !want.MatchString(path) {
				continue
			}
			f := file{path: path}
			if set.Package == corpus.UFO.Package {
				f.launches = guessLaunches
			}
			f.source, err = corpus.Read(path)
			if err == nil {
				// Both releases of Intel's compiler read this IR.
				f.ir, err = f.source.Clang("clang-14", "-O2")
			}
			if err == nil {
				files = append(files, f)
			} else if !isRefusal(err) {
				return nil, err
			}
		}
	}
	return files, nil
}

func isRefusal(err error) bool {
	_, refused := errors.AsType[*corpus.Refusal](err)
	return refused
}

func geometricMean[T any](items []T, ratio func(T) float64) float64 {
	var sum float64
	for _, item := range items {
		sum += math.Log(ratio(item))
	}
	return math.Exp(sum / float64(len(items)))
}
