package runner

import (
	"strconv"

	"github.com/genplay-dev/genplay/core/internal/form"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/sim"
	"github.com/genplay-dev/genplay/core/internal/texture"
)

// storageImages lists those of a draw, each with its picture.
func storageImages(d *launch.Draw, outcome *sim.DrawOutcome) (list []buffer) {
	add := func(name string, given *launch.Texture, after *launch.Contents) {
		if given == nil || after == nil {
			return
		}
		before := texture.NewMipmap(given).Contents()
		b := buffersIn(launch.Arg{Data: before.Data}, after, -1, "")[0]
		b.Name, b.Memory = name, ""
		list = append(list, b)
	}
	for n, after := range outcome.Textures {
		add("texture "+strconv.Itoa(n), d.Textures[n], after)
	}
	for i, after := range outcome.Bindings {
		given := &d.Bindings[i]
		name := given.Name
		if given.Element > 0 {
			name = form.ResourceKey(name, given.Element)
		}
		add(name, given.Texture, after)
	}
	return list
}
