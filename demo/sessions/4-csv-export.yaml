folder: /home/demo/장부
daysAgo: 9
turns:
  - user: 월별 거래 내역을 CSV로 내려받는 기능을 만들어줘. 회계 담당자가 엑셀로 열 거야.
  - edit: ledger/export.py
    from: 'def export_month(month): ...'
    to: "def export_month(month):\n    return to_csv(rows_of(month), amount=float).encode('utf-8')"
  - user: >
      금액에는 절대 float을 쓰지 마. 이 프로젝트에서 금액은 항상 원 단위 정수이고, 부가세의 1원 미만은 반올림하지 않고 버려.
      세금계산서와 1원이라도 다르면 정산이 반려돼.
  - edit: ledger/export.py
    from: 'amount=float'
    to: 'amount=int'
  - assistant: 정수로 바꿨습니다. 파일을 열어 확인해 주세요.
  - user: 엑셀에서 열었더니 한글이 전부 깨져서 나와.
  - assistant: >
      엑셀은 BOM이 없는 CSV를 UTF-8이 아니라 시스템 코드 페이지(CP949)로 읽기 때문입니다. utf-8-sig로 인코딩해서 BOM을
      붙이겠습니다.
  - edit: ledger/export.py
    from: "encode('utf-8')"
    to: "encode('utf-8-sig')"
  - user: 이제 잘 나온다. 하는 김에 memo 컬럼 이름을 note로 바꿔줘.
  - run: uv run alembic revision --autogenerate -m "rename memo to note"
  - run: uv run pytest tests/test_migrations.py
    fails: |
      FAILED tests/test_migrations.py::test_keeps_rows - AssertionError: assert None == '1월 임대료'
  - assistant: >
      Alembic autogenerate는 컬럼 이름 변경을 알아보지 못하고 drop_column과 add_column을 만들기 때문에 기존 값이 모두
      사라집니다. 생성된 파일을 alter_column으로 직접 고쳐야 합니다.
  - edit: migrations/versions/0007_rename_memo.py
    from: "op.add_column('entry', sa.Column('note', sa.Text()))\nop.drop_column('entry', 'memo')"
    to: "op.alter_column('entry', 'memo', new_column_name='note')"
  - run: uv run pytest tests/test_migrations.py
    gives: 3 passed in 0.41s
  - assistant: 기존 값을 유지한 채 이름을 바꿨습니다.
