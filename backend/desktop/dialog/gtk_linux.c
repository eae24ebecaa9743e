#include "gtk_linux.h"
#include "_cgo_export.h"

// A click or a key that was meant for another window has passed by then.
enum { WAKE_AFTER_MS = 800 };

static const char *css =
    ".review-title { font-size: 130%; font-weight: bold; }"
    ".review-files { font-family: monospace; padding: 8px 10px; }"
    ".review-gauge trough, .review-gauge progress { min-height: 6px; border: none; border-radius: 3px; }"
    ".review-gauge progress { background: #7b879c; }"
    "#amber progress { background: #e39a0b; }"
    "#tripped progress { background: #dc2f33; }";

static gboolean call_go(gpointer func) {
  reviewCall((uintptr_t)func);
  return G_SOURCE_REMOVE;
}

void run_on_main_loop(uintptr_t func) { g_idle_add(call_go, (gpointer)func); }

static void load_css(void) {
  static GtkCssProvider *provider;
  if (provider) return;
  provider = gtk_css_provider_new();
  gtk_css_provider_load_from_data(provider, css, -1, NULL);
  gtk_style_context_add_provider_for_screen(gdk_screen_get_default(), GTK_STYLE_PROVIDER(provider),
                                            GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
}

static GtkWidget *styled(GtkWidget *widget, const char *style) {
  if (*style) gtk_style_context_add_class(gtk_widget_get_style_context(widget), style);
  return widget;
}

// Labels take plain text only, never markup or a format.
static GtkWidget *label(const char *style) {
  return styled(g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "yalign", 0.0, NULL), style);
}

static GtkWidget *wrapping(GtkWidget *label) {
  g_object_set(label, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "width-chars", 40, "max-width-chars", 40, NULL);
  return label;
}

static GtkWidget *gauge_grid(Review *r) {
  GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "row-spacing", 8, "column-spacing", 14, "margin-top", 12, "margin-bottom", 12, NULL);
  for (int row = 0; row < REVIEW_GAUGES; row++) {
    GtkWidget *bar = g_object_new(GTK_TYPE_PROGRESS_BAR, "hexpand", TRUE, "valign", GTK_ALIGN_CENTER, NULL);
    gtk_grid_attach(grid, r->gauges[row].label = label(""), 0, row, 1, 1);
    gtk_grid_attach(grid, r->gauges[row].bar = styled(bar, "review-gauge"), 1, row, 1, 1);
    gtk_grid_attach(grid, r->gauges[row].reading = label(""), 2, row, 1, 1);
    gtk_label_set_xalign(GTK_LABEL(r->gauges[row].reading), 1);
  }
  return GTK_WIDGET(grid);
}

static GtkWidget *file_list(Review *r) {
  GtkWidget *list = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "shadow-type", GTK_SHADOW_IN, "min-content-height", 150, "vexpand", TRUE, NULL);
  gtk_container_add(GTK_CONTAINER(list), r->files = label("review-files"));
  styled(gtk_bin_get_child(GTK_BIN(list)), "view");
  return list;
}

static void on_response(GtkDialog *dialog, int response, Review *r) { reviewAnswered(r->owner, response); }

static gboolean on_key(GtkWidget *dialog, GdkEvent *key, Review *r) { return r->waking != 0; }

static void on_destroy(GtkWidget *dialog, Review *r) {
  if (r->waking) g_source_remove(r->waking);
  g_signal_handlers_disconnect_by_data(dialog, r);
  g_free(r);
}

Review *review_new(uintptr_t owner) {
  load_css();
  Review *r = g_new0(Review, 1);
  r->owner = owner;
  r->dialog = g_object_new(GTK_TYPE_DIALOG, "title", "Dogwatch review", "modal", TRUE, "default-width", 540,
                           "window-position", GTK_WIN_POS_CENTER, "border-width", 16, "icon-name", "dialog-warning", NULL);
  gtk_window_set_keep_above(GTK_WINDOW(r->dialog), TRUE);

  // A group of its own keeps the modal grab off the main window.
  GtkWindowGroup *group = gtk_window_group_new();
  gtk_window_group_add_window(group, GTK_WINDOW(r->dialog));
  g_object_unref(group);

  GtkContainer *body = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 4, "margin-bottom", 16, NULL);
  gtk_container_add(body, r->title = wrapping(label("review-title")));
  gtk_container_add(body, r->reason = wrapping(label("")));
  gtk_container_add(body, r->dir = wrapping(label("dim-label")));
  gtk_container_add(body, gauge_grid(r));
  GtkWidget *list = file_list(r);
  gtk_container_add(body, list);
  gtk_container_add(GTK_CONTAINER(gtk_dialog_get_content_area(GTK_DIALOG(r->dialog))), GTK_WIDGET(body));
  gtk_widget_grab_focus(list); // not a button, which Enter or Space would press

  g_signal_connect(r->dialog, "response", G_CALLBACK(on_response), r);
  g_signal_connect(r->dialog, "key-press-event", G_CALLBACK(on_key), r);
  g_signal_connect(r->dialog, "destroy", G_CALLBACK(on_destroy), r);
  return r;
}

// A button that decides takes no focus and has no access key, so no key reaches it.
void review_add_button(Review *r, const char *label, int response, gboolean decides, const char *style) {
  GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "label", label, "can-focus", !decides, "sensitive", FALSE, NULL);
  gtk_dialog_add_action_widget(GTK_DIALOG(r->dialog), styled(button, style), response);
}

void review_set_text(Review *r, const char *title, const char *reason, const char *dir, const char *files) {
  gtk_label_set_text(GTK_LABEL(r->title), title);
  gtk_label_set_text(GTK_LABEL(r->reason), reason);
  gtk_label_set_text(GTK_LABEL(r->dir), dir);
  gtk_label_set_text(GTK_LABEL(r->files), files);
}

void review_set_gauge(Review *r, int index, const char *label, const char *reading, double fraction, const char *level) {
  g_return_if_fail(index < REVIEW_GAUGES);
  gtk_label_set_text(GTK_LABEL(r->gauges[index].label), label);
  gtk_label_set_text(GTK_LABEL(r->gauges[index].reading), reading);
  gtk_progress_bar_set_fraction(GTK_PROGRESS_BAR(r->gauges[index].bar), fraction);
  gtk_widget_set_name(r->gauges[index].bar, level);
}

static gboolean wake(gpointer data) {
  Review *r = data;
  r->waking = 0;
  for (int response = 0; gtk_dialog_get_widget_for_response(GTK_DIALOG(r->dialog), response); response++)
    gtk_dialog_set_response_sensitive(GTK_DIALOG(r->dialog), response, TRUE);
  return G_SOURCE_REMOVE;
}

void review_show(Review *r) {
  // The window manager has groups too, and would keep the focus from the rest of this one.
  gtk_widget_realize(r->dialog);
  GdkWindow *window = gtk_widget_get_window(r->dialog);
  gdk_window_set_group(window, window);
  gtk_widget_show_all(r->dialog);
  r->waking = g_timeout_add(WAKE_AFTER_MS, wake, r);
}

void review_destroy(Review *r) { gtk_widget_destroy(r->dialog); }
