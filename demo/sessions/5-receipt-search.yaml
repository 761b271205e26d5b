folder: /home/demo/장부
daysAgo: 5
turns:
  - user: 영수증을 파일 이름으로 검색하면 어떤 건 나오고 어떤 건 안 나와. 원인을 찾아줘.
  - run: docker-compose up -d db
    fails: 'bash: docker-compose: command not found'
  - run: docker compose up -d db
  - run: uv run python -m ledger.search 영수증 --expect 12
    fails: 'LookupError: expected 12 receipts, found 7'
  - assistant: >
      빠진 다섯 개는 모두 맥에서 올린 파일입니다. 맥에서 올린 한글 파일 이름은 자모가 분리된 NFD로 들어오기 때문에, 화면에는
      똑같이 보여도 NFC로 입력한 검색어와 일치하지 않습니다. 저장하기 전에 NFC로 정규화하겠습니다.
  - edit: ledger/upload.py
    from: 'name = file.filename'
    to: "name = unicodedata.normalize('NFC', file.filename)"
  - run: uv run python -m ledger.reindex && uv run python -m ledger.search 영수증 --expect 12
    gives: 12 receipts
  - assistant: 열두 개가 모두 검색됩니다. 예전 거래 내역의 첨부 이름도 UPDATE로 한꺼번에 고칠까요?
  - user: >
      아니, 마감된 달의 거래는 절대 UPDATE나 DELETE 하지 마. 이미 세무서에 신고한 자료라서, 고칠 게 있으면 항상 이번 달에
      정정 전표를 새로 넣어야 해.
  - assistant: 알겠습니다. 마감된 달은 그대로 두고 검색 색인만 고쳤습니다.
