"""The benchmark's survey in EDSL, at its defaults but with nothing sent to its makers' service."""

import json
import sys

from edsl import Agent, AgentList, Model, QuestionMultipleChoice, Survey

with open(sys.argv[1]) as file:
    study = json.load(file)

questions = [
    QuestionMultipleChoice(question_name=f"q{index}", question_text=text, question_options=study["options"])
    for index, text in enumerate(study["items"])
]
agents = AgentList(Agent(name=persona.pop("name"), traits=persona) for persona in study["personas"])
job = Survey(questions).by(agents).by(Model(study["model"], service_name="openai"))
results = job.run(disable_remote_inference=True, disable_remote_cache=True)
results.select("agent.*", "answer.*").to_csv("responses.csv")

with open("answered.txt", "w") as file:
    file.write(str(sum(answer is not None for result in results for answer in result.answer.values())))
