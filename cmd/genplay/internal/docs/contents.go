package docs

import (
	"slices"

	"github.com/yuin/goldmark/ast"
)

// contents is the navigation that all pages share.
type contents struct {
	front  *page
	groups []group
	// order has every page once, as the groups list them.
	order []*page
}

type group struct {
	Title string
	Pages []*page
}

// arrange lists pages as the first of them links to them, under its second-level headings.
// Those that it does not link to come last.
func arrange(pages []*page) *contents {
	c := &contents{front: pages[0]}
	c.add("", c.front)
	heading := ""
	for node := range descendants(c.front.tree) {
		if h, ok := node.(*ast.Heading); ok && h.Level == 2 {
			heading = c.front.plainText(h)
		}
		if target := c.front.linked[node]; target != nil {
			c.add(heading, target)
		}
	}
	if heading = ""; len(c.groups) > 1 {
		heading = "More"
	}
	for _, p := range pages {
		c.add(heading, p)
	}
	return c
}

func (c *contents) add(heading string, p *page) {
	if slices.Contains(c.order, p) {
		return
	}
	if len(c.groups) == 0 || c.groups[len(c.groups)-1].Title != heading {
		c.groups = append(c.groups, group{Title: heading})
	}
	last := &c.groups[len(c.groups)-1]
	last.Pages, c.order = append(last.Pages, p), append(c.order, p)
}

// neighbour returns the page some steps after p, or nil.
func (c *contents) neighbour(p *page, steps int) *page {
	if i := slices.Index(c.order, p) + steps; i >= 0 && i < len(c.order) {
		return c.order[i]
	}
	return nil
}

// listOfPages stands in for a front page where the directory has none.
func listOfPages(pages []*page) *page {
	front := &page{output: frontPage, Title: "Documentation", tree: ast.NewDocument()}
	list := ast.NewList('-')
	front.tree.AppendChild(front.tree, list)
	for _, p := range pages {
		title, link, item := ast.NewString([]byte(p.Title)), ast.NewLink(), ast.NewListItem(0)
		title.SetRaw(true)
		link.Destination = []byte(front.urlTo(p.output))
		link.AppendChild(link, title)
		item.AppendChild(item, link)
		list.AppendChild(list, item)
	}
	front.linked = map[ast.Node]*page{}
	return front
}
