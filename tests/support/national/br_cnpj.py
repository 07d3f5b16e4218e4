from kyb_local.demo import Firm
from kyb_local.demo.wire import Response
from kyb_local.demo.world import days_ago
from tests.support.national.numbers import cnpj

_COUNTRIES = {"GB": "REINO UNIDO", "US": "ESTADOS UNIDOS"}


def answer(world, request):
    if request.path == "/19131243000197":
        return Response({"cnpj": request.path[1:]})
    if not (firm := world.register.get(("BR", request.path[1:]))):
        return Response({"message": "CNPJ não encontrado.", "type": "not_found"}, 404)
    partners = [stake.holder for stake in firm.owners]
    listed = [partner(it, "Sócio-Administrador" if it in firm.officers else "Sócio") for it in partners]
    listed += [partner(it, "Administrador") for it in firm.officers if it not in partners]
    record = {
        "cnpj": firm.number,
        "razao_social": firm.name,
        "situacao_cadastral": 2,
        "descricao_situacao_cadastral": "ATIVA",
        "situacao_especial": "",
        "logradouro": "INVENTADA",
        "data_inicio_atividade": days_ago(firm.age_days),
        "identificador_matriz_filial": 1,
        "qsa": listed,
    }
    return Response(record | firm.profile)


def partner(party, role):
    row = {"nome_socio": party.name.upper(), "qualificacao_socio": role, "pais": None}
    if not isinstance(party, Firm):
        return row | {"identificador_de_socio": 2, "cnpj_cpf_do_socio": "***123456**"}
    if party.country == "BR":
        return row | {"identificador_de_socio": 1, "cnpj_cpf_do_socio": party.number}
    return row | {
        "identificador_de_socio": 1,
        "cnpj_cpf_do_socio": cnpj(999),
        "qualificacao_socio": "Sócio Pessoa Jurídica Domiciliado no Exterior",
        "pais": _COUNTRIES[party.country[:2]],
    }
