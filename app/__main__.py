import sys

try:
    from app.main import main
except KeyboardInterrupt:
    sys.exit(130)

sys.exit(main())
