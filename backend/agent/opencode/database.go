package opencode

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"dogwatch/backend/agent"
	"dogwatch/backend/sqlitefile"
)

var errUnrecognised = errors.New("not a store of OpenCode 1 or 2: it has no table of sessions")

// database is a read-only connection. Only tables of sessions, messages and
// parts are ever named: the same file holds the user's credentials.
type database struct {
	pool       *sql.DB
	conn       *sql.Conn
	statements map[string]*sql.Stmt
	file       os.FileInfo
	layouts    []*layout
	// rowsRead lets tests count work instead of time.
	rowsRead *int
}

func openDatabase(ctx context.Context, path string, file os.FileInfo, rowsRead *int) (*database, error) {
	pool, err := sql.Open("sqlite", sqlitefile.URI(path, "mode=ro&_pragma=cache_size(-512)"))
	if err != nil {
		return nil, err
	}
	conn, err := pool.Conn(ctx)
	if err != nil {
		return nil, errors.Join(err, pool.Close())
	}
	return &database{pool: pool, conn: conn, statements: map[string]*sql.Stmt{}, file: file, rowsRead: rowsRead}, nil
}

func (db *database) close() error {
	for _, statement := range db.statements {
		_ = statement.Close()
	}
	return errors.Join(db.conn.Close(), db.pool.Close())
}

// each calls scan for every row of a query.
func (db *database) each(query string, args []any, scan func(*sql.Rows) error) (err error) {
	statement := db.statements[query]
	if statement == nil {
		if statement, err = db.conn.PrepareContext(context.Background(), query); err != nil {
			return err
		}
		db.statements[query] = statement
	}
	rows, err := statement.Query(args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		*db.rowsRead++
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// one scans the only row of a query, or fails with sql.ErrNoRows.
func (db *database) one(query string, args []any, into ...any) error {
	result := sql.ErrNoRows
	if err := db.each(query, args, func(rows *sql.Rows) error { result = nil; return rows.Scan(into...) }); err != nil {
		return err
	}
	return result
}

// ids returns the one column of a query.
func (db *database) ids(query string, args ...any) (ids []string, err error) {
	err = db.each(query, args, func(rows *sql.Rows) error {
		ids = append(ids, "")
		return rows.Scan(&ids[len(ids)-1])
	})
	return ids, err
}

// snapshot runs read on one state of the store, however the agent writes meanwhile.
func (db *database) snapshot(read func() error) error {
	if _, err := db.conn.ExecContext(context.Background(), "BEGIN"); err != nil {
		return err
	}
	err := read()
	if _, ended := db.conn.ExecContext(context.Background(), "ROLLBACK"); err == nil {
		return ended
	}
	return err
}

// detectLayouts goes by the table of sessions, as late releases of version 1
// already have an empty session_message.
func (db *database) detectLayouts() error {
	db.layouts = nil
	for _, l := range []*layout{version1, version2} {
		tables, err := db.ids(`SELECT name FROM sqlite_schema WHERE type = 'table' AND name = ?`, l.sessions)
		if err != nil {
			return err
		}
		if len(tables) > 0 {
			db.layouts = append(db.layouts, l)
		}
	}
	if db.layouts == nil {
		return errUnrecognised
	}
	newer, err := db.ids(`SELECT name FROM sqlite_schema WHERE type = 'table' AND name GLOB 'session_v[3-9]'`)
	if len(newer) > 0 {
		return fmt.Errorf("written by a newer OpenCode (it has a table %s); update Dogwatch", newer[0])
	}
	return err
}

// explain puts SQLite's errors in the user's terms.
func explain(err error) error {
	failure, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return err
	}
	switch failure.Code() & 0xff {
	case sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED:
		return agent.ErrLocked
	case sqlite3.SQLITE_CORRUPT:
		return errors.New("the store is corrupt or only half written")
	case sqlite3.SQLITE_NOTADB:
		return errors.New("the file is not an SQLite database")
	case sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY:
		return errors.New("the store cannot be opened; check the permissions of the file and its folder")
	case sqlite3.SQLITE_ERROR:
		return fmt.Errorf("the store's tables are not those of OpenCode 1 or 2: %w", err)
	}
	return err
}
