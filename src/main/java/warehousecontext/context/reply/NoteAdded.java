package warehousecontext.context.reply;

/** A note has been saved for this table. */
public record NoteAdded(boolean ok, String table) {}
