package api

import (
	"net/http"
	"net/url"
	"strconv"
	"time"

	"dogwatch/backend/ipc"
	"dogwatch/backend/session"
)

func encodeFilter(f session.Filter) string {
	return url.Values{
		"session": {f.SessionID},
		"since":   {f.Since.Format(time.RFC3339Nano)},
		"until":   {f.Until.Format(time.RFC3339Nano)},
		"after":   {strconv.FormatInt(f.AfterID, 10)},
		"unacked": {strconv.FormatBool(f.Unacked)},
		"last":    {strconv.Itoa(f.Last)},
	}.Encode()
}

func decodeFilter(query url.Values) (f session.Filter, err error) {
	for name := range query {
		text := query.Get(name)
		switch name {
		case "session":
			f.SessionID = text
		case "since":
			f.Since, err = time.Parse(time.RFC3339, text)
		case "until":
			f.Until, err = time.Parse(time.RFC3339, text)
		case "after":
			f.AfterID, err = strconv.ParseInt(text, 10, 64)
		case "unacked":
			f.Unacked, err = strconv.ParseBool(text)
		case "last":
			f.Last, err = strconv.Atoi(text)
		default:
			return f, ipc.Refuse(http.StatusBadRequest, "unknown parameter %q", name)
		}
		if err != nil {
			return f, ipc.Refuse(http.StatusBadRequest, "parameter %s: %v", name, err)
		}
	}
	return f, nil
}
