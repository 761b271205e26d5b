@node "%~dp0..\casebook.cjs" %*
