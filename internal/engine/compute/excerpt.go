package compute

import "github.com/ncdserver/ncdserver/internal/options"

// excerptOption is for answer.Excerpt. Computations differ in its default.
func excerptOption(characters int) options.Int {
	return options.Int{
		Name: "excerpt", Default: characters, Min: 0, Max: 1000,
		Help: "How many characters of each text to give with its name.",
	}
}
