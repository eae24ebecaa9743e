package config

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxFileBytes = 256 << 10

// readFile returns each value of a YAML file as it was typed, with its line.
func readFile(path string) ([]Value, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the config: %w", err)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder())), maxFileBytes+1))
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot read the config: %w", err)
	case len(text) > maxFileBytes:
		return nil, fmt.Errorf("%s: larger than %d kB, which no config is", path, maxFileBytes>>10)
	}
	// The parser counts the CRLF after a comment as two lines. Text copied from a page has no-break spaces.
	parsed, err := parser.ParseBytes([]byte(strings.NewReplacer("\r\n", "\n", "\u00a0", " ").Replace(string(text))), 0)
	if syntax, ok := errors.AsType[yaml.Error](err); ok {
		return nil, fmt.Errorf("%s:%d: not valid YAML: %s", path, syntax.GetToken().Position.Line, syntax.GetMessage())
	} else if err != nil {
		return nil, fmt.Errorf("%s: not valid YAML: %w", path, err)
	}
	var values []Value
	for _, document := range parsed.Docs {
		found, err := flatten(path, "", document.Body)
		if err != nil {
			return nil, err
		}
		values = append(values, found...)
	}
	return values, nil
}

func flatten(path, key string, node ast.Node) ([]Value, error) {
	if node == nil {
		return nil, nil
	}
	origin := fmt.Sprintf("%s:%d", path, node.GetToken().Position.Line)
	isSection := key == "" || slices.ContainsFunc(Settings, func(s Setting) bool { return strings.HasPrefix(s.Key, key+".") })
	switch node := node.(type) {
	case *ast.MappingNode:
		var values []Value
		for _, pair := range node.Values {
			found, err := flatten(path, strings.TrimPrefix(key+"."+pair.Key.GetToken().Value, "."), pair.Value)
			if err != nil {
				return nil, err
			}
			values = append(values, found...)
		}
		return values, nil
	case *ast.NullNode, *ast.DirectiveNode:
		if isSection {
			return nil, nil // as when all its lines are commented out
		}
		return []Value{{key, "", FromFile, origin}}, nil
	case *ast.StringNode, *ast.IntegerNode, *ast.FloatNode, *ast.BoolNode:
		if !isSection {
			return []Value{{key, node.GetToken().Value, FromFile, origin}}, nil
		}
	}
	if isSection {
		return nil, fmt.Errorf("%s: expected lines of the form \"key: value\", with a space after the colon", origin)
	}
	return nil, fmt.Errorf("%s: %s: expected one plain value", origin, key)
}
