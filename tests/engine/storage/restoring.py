from engine.progress import no_progress
from engine.storage.restore import restore_backup


def restored(store, backup, progress=no_progress):
    """Restores all of a backup, and returns how many rows that added to this store's table."""
    return restore_backup(store.file, backup, progress)[store.table.noun]
