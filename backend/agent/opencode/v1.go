package opencode

import (
	"database/sql"
	"time"

	"github.com/tidwall/gjson"

	"dogwatch/backend/session"
)

// version1 keeps a message's parts in a table of their own.
var version1 = &layout{
	sessions: "session",
	messages: "message",
	header: `
		SELECT parent_id, directory, title, version, time_created, 0,
			(SELECT max(time_created) FROM message WHERE session_id = ?1)
		FROM session WHERE id = ?1`,
	stamp: `
		WITH fresh AS (SELECT id, time_updated, octet_length(data) AS size FROM message WHERE session_id = ?1 AND time_created >= ?2)
		SELECT count(*), total(time_updated % 1000000000), total(size) FROM (
			SELECT time_updated, size FROM fresh UNION ALL
			SELECT time_updated, octet_length(data) FROM part WHERE message_id IN (SELECT id FROM fresh))`,
	records: readVersion1,
}

func readVersion1(db *database, id string, from position) (records []record, err error) {
	err = db.each(`
		SELECT id, time_created, data FROM message
		WHERE session_id = ?1 AND time_created >= ?2 AND (time_created > ?2 OR id >= ?3) ORDER BY time_created, id`,
		[]any{id, from.order, from.id},
		func(rows *sql.Rows) error {
			var r record
			var data string
			err := rows.Scan(&r.id, &r.order, &data)
			r.created = time.UnixMilli(r.order).UTC()
			r.parseVersion1(data)
			records = append(records, r)
			return err
		})
	byID := map[string]*record{}
	for i, r := range records {
		byID[r.id] = &records[i]
	}
	if err != nil {
		return records, err
	}
	return records, db.each(`
		SELECT message.id, part.data FROM message CROSS JOIN part ON part.message_id = message.id
		WHERE message.session_id = ? AND message.time_created >= ?`,
		[]any{id, from.order},
		func(rows *sql.Rows) error {
			var message, part string
			err := rows.Scan(&message, &part)
			switch r := byID[message]; {
			case r != nil && r.role == prompt && gjson.Get(part, "ignored").Bool():
				r.role = other // a plugin's note to the user, which no model answers
			case r == nil || r.role != reply:
			case gjson.Valid(part):
				r.readPart(gjson.Parse(part))
			default:
				r.role = damaged
			}
			return err
		})
}

func (r *record) parseVersion1(text string) {
	data := gjson.Parse(text)
	switch role := data.Get("role").Str; {
	case role == "" || !gjson.Valid(text):
		r.role = damaged
	case role == "user":
		r.role = prompt
	case role == "assistant":
		r.readReply(data)
		r.model, r.summary = data.Get("modelID").Str, data.Get("summary").Type == gjson.True
		if failure := data.Get("error"); failure.IsObject() {
			r.failure = new(failureVersion1(failure.Get("name").Str, failure.Get("data")))
		}
	}
}

func failureVersion1(name string, data gjson.Result) session.Outcome {
	switch name {
	case "MessageAbortedError":
		return session.Outcome{Turn: session.TurnAborted}
	case "ProviderAuthError":
		return session.Failure(session.CauseAuth, "")
	case "MessageOutputLengthError":
		return session.Failure(session.CauseOutputLimit, "")
	case "APIError":
		return session.ProviderFailure(data.Get("statusCode").Int(), data.Get("message").Str)
	case "UnknownError":
		// Its message may quote the answer, which is not ours to keep.
		return session.Failure(session.CauseUpstream, "the reply could not be read")
	case "ContextOverflowError":
		return session.Failure(session.CauseUpstream, "the conversation is too long for the model")
	}
	return session.Failure(session.CauseUnknown, session.Brief(name, 60))
}
