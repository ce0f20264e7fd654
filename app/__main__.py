import sys

if getattr(sys, "frozen", False):  # In a bundle, a process that paints apart starts as this program.
    import multiprocessing

    multiprocessing.freeze_support()

try:
    from app.main import main
except KeyboardInterrupt:
    sys.exit(130)

sys.exit(main())
