package glsl

// This file has the changes to a shader whose need only an error of glslang shows.

import "strings"

type remedies struct {
	// cubeChannels has the inputs of Shadertoy that are cube maps. That is a setting there, which a pasted text has lost.
	cubeChannels []string
	// ownFunctions has the built-in ones that the shader defines anew, as desktop drivers allow.
	ownFunctions []string
}

// remedy notes what may mend the first error in a log, and gives the name that this is about. It gives "" if nothing will.
func (s *shader) remedy(log string) string {
	m, _ := s.firstMessage(log, "ERROR")
	channel := textAt(s.code, m.token+2)
	if strings.HasPrefix(textAt(s.code, m.token), "texture") && isAmong(channel, channelNames) {
		s.cubeChannels = append(s.cubeChannels, channel)
		return channel
	}
	// glslang notices such a function by the precision of its parameters, which the built-in one leaves open.
	if !strings.Contains(m.text, "must have the same parameter precision") {
		return ""
	}
	end := 0
	for _, st := range statements(s.code) {
		end += len(st.tokens)
		if name, isFunction := st.functionName(); isFunction && end > m.token {
			s.ownFunctions = append(s.ownFunctions, name.text)
			return name.text
		}
	}
	return ""
}

// hideBuiltIns renames each of the ownFunctions, from its first declaration on.
func (s *shader) hideBuiltIns() {
	for _, name := range s.ownFunctions {
		isHidden := false
		for i, t := range s.code {
			isCall := t.text == name && textAt(s.code, i+1) == "("
			isHidden = isHidden || isCall && isDeclaredAt(s.code, i)
			if isCall && isHidden {
				s.code[i].text = ownPrefix + name
			}
		}
	}
}
