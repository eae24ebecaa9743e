package opencode

import (
	"database/sql"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"dogwatch/backend/session"
)

// version2 keeps a message whole in one row, and ends each turn with a row.
var version2 = &layout{
	sessions: "session_v2",
	messages: "session_message",
	header: `
		SELECT parent_id, directory, title, version, time_created, time_suspended IS NOT NULL,
			(SELECT time_created FROM session_message WHERE session_id = ?1 AND +type IN ('user', 'assistant') ORDER BY seq DESC LIMIT 1)
		FROM session_v2 WHERE id = ?1`,
	stamp: `
		SELECT count(*), total(time_updated % 1000000000), total(octet_length(data))
		FROM session_message WHERE session_id = ?1 AND seq >= ?2`,
	records: readVersion2,
}

func readVersion2(db *database, id string, from position) (records []record, err error) {
	err = db.each(`SELECT id, seq, type, time_created, data FROM session_message WHERE session_id = ? AND seq >= ? ORDER BY seq`,
		[]any{id, from.order},
		func(rows *sql.Rows) error {
			var r record
			var kind, data string
			var created int64
			err := rows.Scan(&r.id, &r.order, &kind, &created, &data)
			r.created = time.UnixMilli(created).UTC()
			r.parseVersion2(kind, data)
			records = append(records, r)
			return err
		})
	return records, err
}

func (r *record) parseVersion2(kind, text string) {
	if !gjson.Valid(text) {
		r.role = damaged
		return
	}
	data := gjson.Parse(text)
	if created := millis(data.Get("time.created")); !created.IsZero() {
		r.created = created // a copied row keeps its first time only here
	}
	switch kind {
	case "user":
		r.role = prompt
	case "idle":
		r.role, r.finish, r.completed = ending, data.Get("outcome").Str, r.created
	case "assistant":
		r.readReply(data)
		r.model, r.retrying = data.Get("model.id").Str, data.Get("retry").IsObject()
		r.addFiles(data.Get("snapshot.files"))
		for _, part := range data.Get("content").Array() {
			r.readPart(part)
		}
	}
	if failure := data.Get("error"); failure.IsObject() {
		r.failure = new(r.failureVersion2(failure))
	}
}

func (r *record) failureVersion2(failure gjson.Result) session.Outcome {
	kind, message := failure.Get("type").Str, failure.Get("message").Str
	outcome := session.ProviderFailure(failure.Get("status").Int(), message)
	switch {
	case kind == "aborted":
		return session.Outcome{Turn: session.TurnAborted}
	case kind == "provider.auth" && outcome.Cause != session.CauseAuth:
		return session.Failure(session.CauseAuth, "")
	case kind == "provider.rate-limit", kind == "provider.quota":
		outcome.Cause = session.CauseRateLimit
	case kind == "provider.invalid-output" && strings.Contains(message, "ended without"):
		return r.cutShort()
	case kind == "provider.invalid-output":
		outcome.Detail = "the reply could not be read" // its message may quote the answer
	case !strings.HasPrefix(kind, "provider."):
		return session.Failure(session.CauseUnknown, session.Brief(kind, 60))
	}
	return outcome
}
