#pragma once

#include <gtk/gtk.h>
#include <stdint.h>

enum { REVIEW_GAUGES = 3 };

// A Review is the widgets of one dialog. It is freed with the dialog.
typedef struct {
  GtkWidget *dialog, *title, *reason, *dir, *files;
  struct { GtkWidget *label, *bar, *reading; } gauges[REVIEW_GAUGES];
  uintptr_t owner;
  guint waking;
} Review;

// run_on_main_loop may be called from any thread; the rest only from the main loop.
void run_on_main_loop(uintptr_t func);

Review *review_new(uintptr_t owner);
void review_add_button(Review *r, const char *label, int response, gboolean decides, const char *style);
void review_set_text(Review *r, const char *title, const char *reason, const char *dir, const char *files);
void review_set_gauge(Review *r, int index, const char *label, const char *reading, double fraction, const char *level);
void review_show(Review *r);
void review_destroy(Review *r);
