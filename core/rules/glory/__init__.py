"""What Price Glory, and the classic core that it stands on."""
