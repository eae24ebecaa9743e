// Sidecar is the hook that puts a pure-Go dogwatch beside the app that Wails
// has just built, where the app looks for it.
//
//	sidecar OS/ARCH APP
package main

import (
	"errors"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: sidecar OS/ARCH APP")
	}
	system, arch, _ := strings.Cut(os.Args[1], "/")
	if err := place(system, arch, filepath.Dir(os.Args[2])); err != nil {
		log.Fatal(err)
	}
}

func place(system, arch, dir string) error {
	program := filepath.Join(dir, "dogwatch")
	if system == "windows" {
		program += ".exe"
	}
	if err := build(system, arch, program); err != nil {
		return err
	}
	// A file added to a bundle breaks the signature that notifications need.
	if bundle, inside := strings.CutSuffix(dir, "/Contents/MacOS"); inside {
		return run(nil, "codesign", "--force", "--deep", "--sign", "-", bundle)
	}
	return nil
}

func build(system, arch, program string) error {
	if arch != "universal" {
		return run([]string{"CGO_ENABLED=0", "GOOS=" + system, "GOARCH=" + arch}, "go", "build", "-o", program, "dogwatch/backend/cmd/dogwatch")
	}
	intel, arm := program+"-amd64", program+"-arm64"
	if err := errors.Join(build(system, "amd64", intel), build(system, "arm64", arm)); err != nil {
		return err
	}
	return errors.Join(run(nil, "lipo", "-create", "-output", program, intel, arm), os.Remove(intel), os.Remove(arm))
}

func run(env []string, program string, args ...string) error {
	cmd := exec.Command(program, args...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), env...), os.Stdout, os.Stderr
	return cmd.Run()
}
