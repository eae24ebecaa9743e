package desktop

import (
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"dogwatch/backend/desktop/view"
	"dogwatch/backend/session"
)

// pageTypes is the page's hand-written TypeScript.
type pageTypes struct {
	*testing.T
	source string
}

func TestPageTypesMatchTheJSON(t *testing.T) {
	page := pageTypes{t, read(t, "../../frontend/src/lib/types.ts")}
	page.check("Snapshot", "Snapshot", reflect.TypeFor[Snapshot]())
	page.check("Action", "Action", reflect.TypeFor[view.Action]())
}

// declaredIn is the file that lists the values of each union.
var declaredIn = map[reflect.Type]string{
	reflect.TypeFor[session.State]():      "../session/session.go",
	reflect.TypeFor[session.Severity]():   "../session/event.go",
	reflect.TypeFor[session.ChangeKind](): "../session/exposure.go",
	reflect.TypeFor[view.Verb]():          "view/action.go",
}

func (p pageTypes) check(where, written string, actual reflect.Type) {
	var fits bool
	switch kind := actual.Kind(); {
	case declaredIn[actual] != "":
		onPage := captures(`'(\w+)'`, strings.Join(captures(`export type `+written+` =(.*)`, p.source), ""))
		inGo := captures(`\b`+actual.Name()+` = "(\w+)"`, read(p.T, declaredIn[actual]))
		fits = len(inGo) > 0 && slices.Equal(onPage, inGo)
	case kind == reflect.String, actual == reflect.TypeFor[time.Time]():
		fits = written == "string"
	case kind == reflect.Bool:
		fits = written == "boolean"
	case kind == reflect.Int, kind == reflect.Int64, kind == reflect.Float64:
		fits = written == "number"
	case kind == reflect.Slice:
		var element string
		if element, fits = strings.CutSuffix(written, "[]"); fits {
			p.check(where+"[]", element, actual.Elem())
		}
	case kind == reflect.Struct:
		fields := captures(`(?m)^  (\w+\??: .+)$`, strings.Join(captures(`export interface `+written+` \{([^}]*)\}`, p.source), ""))
		for _, field := range fields {
			p.checkField(written, field, actual)
		}
		fits = len(fields) > 0
	}
	if !fits {
		p.Errorf("%s is %s on the page, which does not match %v", where, written, actual)
	}
}

func (p pageTypes) checkField(owner, declaration string, actual reflect.Type) {
	name, written, _ := strings.Cut(declaration, ": ")
	name, optional := strings.CutSuffix(name, "?")
	written, nullable := strings.CutSuffix(written, " | null")
	for field := range actual.Fields() {
		key, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if key != name {
			continue
		}
		omitted := strings.Contains(options, "omit")
		if mayBeNull := field.Type.Kind() == reflect.Slice && !omitted; optional != omitted || nullable != mayBeNull {
			p.Errorf("%s.%s: the JSON can be absent: %v, and null: %v", owner, name, omitted, mayBeNull)
		}
		p.check(owner+"."+name, written, field.Type)
		return
	}
	p.Errorf("%s.%s is not in the JSON of %v", owner, name, actual)
}

// captures returns the first group of every match, sorted.
func captures(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	slices.Sort(found)
	return found
}

func read(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(content), "\r\n", "\n")
}
