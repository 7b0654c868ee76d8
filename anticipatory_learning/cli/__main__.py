from anticipatory_learning.cli.main import main

raise SystemExit(main())
