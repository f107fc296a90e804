package main

import (
	"fmt"
	"runtime"
	"runtime/debug"
)

// releaseVersion is set by the linker in release builds.
var releaseVersion string

func version() string {
	if releaseVersion != "" {
		return releaseVersion
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "development"
}

type versionCommand struct{}

func (versionCommand) Run() error {
	_, err := fmt.Printf("ncdserver %s (%s, %s/%s)\n", version(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return err
}
