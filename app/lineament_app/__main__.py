from lineament_app.cli import main

raise SystemExit(main())
