#!/usr/bin/env python
from hotelplatform.__main__ import main

if __name__ == "__main__":
    main()
