package warehousecontext.guard.suspects;

/** A condition that may be why a query found nothing. Only the data can tell. */
public sealed interface Suspect permits TextCondition, NotIn {}
