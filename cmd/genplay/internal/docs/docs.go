// Package docs turns a directory of Markdown into pages with live demos.
//
// Every file is parsed before any is rendered, because a page needs the others' titles for its
// navigation and their headings to check its links. Nothing here writes to disk, so a build that
// fails leaves the last one as it was.
package docs

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/genplay-dev/genplay/core"
)

// Built is the outcome of a build.
type Built struct {
	// Files has the pages and what they link to, by their paths in the output.
	Files map[string][]byte
	// Problems are in the order of the files. If one is an error, Files should not be published.
	Problems []Problem
}

// Problem is a diagnostic whose line and column are in a Markdown file.
type Problem struct {
	core.Diagnostic
	// File is the path in the source directory, and Text what it holds.
	File, Text string
}

// frontPage is the path in the output of the page that orders the others.
const frontPage = "index.html"

type builder struct {
	Built
	source     fs.FS
	playground string
	// pages is keyed by the path in the source directory.
	pages map[string]*page
}

// Build makes a page of each Markdown file. playground is the path from the output to a copy of
// the site, which has the style sheet, the scripts and the compiler.
func Build(source fs.FS, playground string) (*Built, error) {
	b := &builder{Built{Files: map[string][]byte{}}, source, playground, map[string]*page{}}
	pages, err := b.readPages()
	if err != nil {
		return nil, err
	}
	for _, p := range pages {
		b.resolveLinks(p)
	}
	contents := arrange(pages)
	for _, p := range pages {
		if b.Files[p.output], err = b.render(p, contents); err != nil {
			return nil, fmt.Errorf("%s: %w", p.file, err)
		}
	}
	slices.SortStableFunc(b.Problems, func(p, q Problem) int {
		return cmp.Or(strings.Compare(p.File, q.File), p.Line-q.Line)
	})
	return &b.Built, nil
}

// readPages returns the front page, and then the others in the order of their paths.
func (b *builder) readPages() ([]*page, error) {
	files, err := markdownFiles(b.source)
	if err != nil {
		return nil, err
	}
	var pages []*page
	byOutput := map[string]*page{}
	for _, file := range files {
		data, err := fs.ReadFile(b.source, file)
		if err != nil {
			return nil, err
		}
		p, err := parsePage(file, outputPath(file, files), data)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		if other := byOutput[p.output]; other != nil {
			return nil, fmt.Errorf("%s and %s would both become %s", other.file, file, p.output)
		}
		pages, b.pages[file], byOutput[p.output] = append(pages, p), p, p
	}
	front := byOutput[frontPage]
	if front == nil {
		front = listOfPages(pages)
	}
	return append([]*page{front}, slices.DeleteFunc(pages, func(p *page) bool { return p == front })...), nil
}

func markdownFiles(source fs.FS) (files []string, err error) {
	err = fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		ignored := strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"
		if ignored && entry.IsDir() {
			return fs.SkipDir
		}
		if !ignored && !entry.IsDir() && strings.EqualFold(path.Ext(name), ".md") {
			files = append(files, name)
		}
		return nil
	})
	if err == nil && len(files) == 0 {
		err = errors.New("there is no .md file in it")
	}
	return files, err
}

// outputPath names a file's page. As on GitHub, a README stands for its directory, unless an index does.
func outputPath(file string, all []string) string {
	dir, base := path.Split(file)
	if strings.EqualFold(base, "README.md") && !slices.Contains(all, dir+"index.md") {
		return dir + frontPage
	}
	return strings.TrimSuffix(file, path.Ext(file)) + ".html"
}

// report records a problem at a byte offset in a page's text.
func (b *builder) report(p *page, offset int, d core.Diagnostic) {
	before := string(p.text[:offset])
	d.Line = strings.Count(before, "\n") + 1
	d.Column = len([]rune(before[strings.LastIndexByte(before, '\n')+1:])) + 1
	b.Problems = append(b.Problems, Problem{d, p.file, string(p.text)})
}
